//! Reads the weights that a model keeps in other files, as PyTorch exports them.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use torres_text::excerpt;
use tract_onnx::{data_resolver::ModelDataResolver, prelude::TractResult};

use super::error::{MOST_BYTES, ModelError};

pub struct ExternalData {
    /// The model's, in canonical form.
    pub folder: PathBuf,
    /// The bytes read so far, the model's own included.
    pub total: Arc<AtomicU64>,
}

impl ExternalData {
    fn read(&self, location: &Path, offset: u64, length: Option<u64>) -> Result<Vec<u8>, ModelError> {
        let fail = |cause: &dyn ToString| ModelError::ExternalData {
            location: excerpt(&location.to_string_lossy()),
            cause: cause.to_string(),
        };
        let path = self.folder.join(location).canonicalize().map_err(|error| fail(&error))?;
        if !path.starts_with(&self.folder) || !path.is_file() {
            return Err(fail(&"it is not a file inside the model's folder"));
        }
        let mut file = File::open(path).map_err(|error| fail(&error))?;
        let size = file.metadata().map_err(|error| fail(&error))?.len();
        let length = length.unwrap_or(size.saturating_sub(offset));
        if offset.saturating_add(length) > size {
            return Err(fail(&format!("it has only {size} bytes")));
        } else if self.total.fetch_add(length, Ordering::Relaxed) + length > MOST_BYTES {
            return Err(ModelError::TooLarge);
        }
        let mut data = vec![0; length as usize];
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut data)).map_err(|error| fail(&error))?;
        Ok(data)
    }
}

impl ModelDataResolver for ExternalData {
    fn read_bytes_from_path(
        &self,
        buffer: &mut Vec<u8>,
        location: &Path,
        offset: usize,
        length: Option<usize>,
    ) -> TractResult<()> {
        buffer.extend(self.read(location, offset as u64, length.map(|length| length as u64))?);
        Ok(())
    }

    fn read_external(
        &self,
        buffer: &mut Vec<u8>,
        _folder: &str,
        location: &str,
        offset: usize,
        length: Option<usize>,
    ) -> TractResult<()> {
        self.read_bytes_from_path(buffer, Path::new(location), offset, length)
    }
}
