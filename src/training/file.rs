//! A file of samples that a later run can go on with.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    path::Path,
};

use fastrand::Rng;

use super::sample::{SAMPLE_BYTES, Sample, is_last};

pub struct SampleFile {
    output: BufWriter<File>,
    seed: u64,
    pub count: u64,
    /// It follows from the seed and the count, so that a run that is resumed gives the same file as one that was not.
    pub rng: Rng,
}

fn rng_at(seed: u64, count: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ count)
}

impl SampleFile {
    /// Fails if the file exists, unless it `resumes` one of samples. A game that was cut short is then dropped.
    pub fn open(path: &Path, seed: u64, resumes: bool) -> io::Result<Self> {
        let mut file = File::options().read(true).write(true).create(resumes).create_new(!resumes).open(path)?;
        let length = file.metadata()?.len();
        let (mut count, mut bytes) = (length / SAMPLE_BYTES as u64, [0; SAMPLE_BYTES]);
        let foreign = || io::Error::new(io::ErrorKind::InvalidData, "it is not a file of samples");
        if count == 0 && length > 0 {
            return Err(foreign());
        }
        while count > 0 {
            file.seek(SeekFrom::Start((count - 1) * SAMPLE_BYTES as u64))?;
            file.read_exact(&mut bytes)?;
            if is_last(&bytes).ok_or_else(foreign)? {
                break;
            }
            count -= 1;
        }
        file.set_len(count * SAMPLE_BYTES as u64)?;
        file.seek(SeekFrom::End(0))?;
        Ok(Self { output: BufWriter::new(file), seed, count, rng: rng_at(seed, count) })
    }

    /// Adds those of one game, or one of a table.
    pub fn add(&mut self, samples: &[Sample]) -> io::Result<()> {
        for sample in samples {
            self.output.write_all(&sample.bytes())?;
            self.count += 1;
            self.rng = rng_at(self.seed, self.count);
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.output.flush()
    }
}
