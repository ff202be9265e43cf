//! The open tables of one process, kept within the memory budget and the cache's cap.

use std::{
    fs::File,
    io,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError, RwLock,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    time::SystemTime,
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    cache::Cache,
    file,
    format::Format,
    key::{Key, Summary},
    packing::Packing,
    pages::{Pages, ResultsOf},
    table::{Damaged, Source, Table},
};
use crate::{Cancel, Error, MAX_MEN, Metric, Options, index::Slice};

/// Tables of fewer men are solved as fast as they are read.
const CACHED_MEN: usize = 4;
/// About what a row of distances takes on disk.
const PACKED_ROW_BYTES: u64 = 1024;
/// Other processes fill the cache too, so it is measured again after this many bytes.
const REMEASURE_AFTER: u64 = 64 << 20;

/// What goes into the cache of a table that has been solved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Results,
    ResultsAndDistances,
}

#[derive(Default)]
struct CacheUse {
    /// Its size when it was last measured.
    measured: Option<u64>,
    written_since: u64,
    /// The store's clock then.
    clock: u64,
}

#[derive(Default)]
pub struct Store {
    options: Mutex<Options>,
    /// What the options say, for probes to read without a lock.
    max_men: AtomicUsize,
    budget: AtomicUsize,
    tables_share: AtomicUsize,
    /// By metric.
    tables: RwLock<FxHashMap<Slice, [Option<Arc<Table>>; 3]>>,
    /// Grows with each table opened, and stamps those that are used.
    clock: AtomicU64,
    table_bytes: Arc<AtomicUsize>,
    reserved_bytes: AtomicUsize,
    losses: AtomicUsize,
    cache_use: Mutex<CacheUse>,
    /// Tables in the cache that cannot be read, with the offsets at which they end.
    damaged: Mutex<FxHashMap<Key, u64>>,
}

/// A share of the memory budget, which is given back on drop.
pub struct Reservation<'a>(&'a Store, usize);

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.0.reserved_bytes.fetch_sub(self.1, Relaxed);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    pub fn new(options: Options) -> Self {
        let store = Self::default();
        store.set_options(options);
        store
    }

    pub fn options(&self) -> Options {
        lock(&self.options).clone()
    }

    pub fn set_options(&self, options: Options) {
        self.max_men.store(options.max_men.min(MAX_MEN), Relaxed);
        self.budget.store(options.memory_mib.saturating_mul(1 << 20), Relaxed);
        let sixteenths = if options.cache.is_some() { 5 } else { 7 };
        self.tables_share.store(self.budget.load(Relaxed) / 16 * sixteenths, Relaxed);
        let old = std::mem::replace(&mut *lock(&self.options), options.clone());
        if old.cache != options.cache {
            self.in_files().iter().for_each(|table| drop(self.close(table.key)));
            *lock(&self.cache_use) = CacheUse::default();
        } else if options.cache_mib < old.cache_mib {
            self.trim_cache();
        }
        self.evict();
    }

    fn cache(&self, slice: Slice) -> Option<Cache> {
        lock(&self.options).cache.as_ref().filter(|_| slice.men_count() >= CACHED_MEN).map(Cache::at)
    }

    pub fn admit(&self, men: usize) -> Result<(), Error> {
        let limit = self.max_men.load(Relaxed);
        if men <= limit { Ok(()) } else { Err(Error::TooManyMen { men, limit }) }
    }

    /// An open table that answers for `key`. Results can come from a table of distances.
    pub fn peek(&self, key: Key) -> Option<Arc<Table>> {
        self.evict();
        let tables = self.tables.read().unwrap_or_else(PoisonError::into_inner);
        let open = tables.get(&key.slice)?;
        let table = match key.metric {
            Metric::Wdl => open.iter().flatten().find(|table| table.has_results())?,
            metric => open[metric as usize].as_ref()?,
        };
        table.last_used.store(self.clock.load(Relaxed), Relaxed);
        Some(Arc::clone(table))
    }

    /// The same, from the cache if need be.
    pub fn find(&self, key: Key) -> Option<Arc<Table>> {
        if let Some(table) = self.peek(key) {
            return Some(table);
        }
        let cache = self.cache(key.slice)?;
        let metrics =
            if key.metric == Metric::Wdl { &[Metric::Wdl, Metric::Dtm, Metric::Dtz] } else { &[key.metric][..] };
        for &metric in metrics {
            match self.open(&cache, Key { metric, ..key }) {
                Ok(Some(table)) if metric == key.metric || table.has_results() => return Some(self.insert(table)),
                Err(error) if error.kind() != io::ErrorKind::NotFound => log::warn!("cannot read {key}: {error}"),
                _ => {}
            }
        }
        None
    }

    fn open(&self, cache: &Cache, key: Key) -> io::Result<Option<Table>> {
        let path = cache.path(key);
        // Marking a file as used needs the right to write, but a folder without it can still be read.
        let mut file = File::options().read(true).write(true).open(&path).or_else(|_| File::open(&path))?;
        let Some(end) = file::read_slot(&mut file, key)?.filter(|&end| self.may_be_sound(key, end)) else {
            return Ok(None);
        };
        let (format, start) = Format::read(key, &mut file, end).inspect_err(|_| self.note_damage(key, end))?;
        let _ = file.set_modified(SystemTime::now());
        Ok(Some(Table::new(key, format, Source::File { path, start, end }, &self.table_bytes)))
    }

    fn may_be_sound(&self, key: Key, end: u64) -> bool {
        lock(&self.damaged).get(&key) != Some(&end)
    }

    fn note_damage(&self, key: Key, end: u64) {
        lock(&self.damaged).insert(key, end);
    }

    fn insert(&self, table: Table) -> Arc<Table> {
        table.last_used.store(self.clock.fetch_add(1, Relaxed), Relaxed);
        let (Key { slice, metric }, table) = (table.key, Arc::new(table));
        let mut tables = self.tables.write().unwrap_or_else(PoisonError::into_inner);
        tables.entry(slice).or_default()[metric as usize] = Some(Arc::clone(&table));
        table
    }

    /// Keeps a slice that has just been solved: in memory and, if that works, in the cache.
    pub fn keep(
        &self,
        key: Key,
        summary: Summary,
        pages: &dyn Pages,
        keep: Keep,
        cancel: &Cancel,
    ) -> Result<Arc<Table>, Error> {
        let cache = self.cache(key.slice);
        let results = Key { metric: Metric::Wdl, ..key };
        if let Some(cache) = &cache
            && key != results
            && summary.gives_results(key.metric)
            && !self.is_cached(cache, results)
        {
            let pages = ResultsOf(pages, key.metric);
            self.save(cache, results, &Format::encode(results, Packing::Results, summary, &pages, cancel)?.1);
        }
        let is_wanted = key == results || keep == Keep::ResultsAndDistances && !self.would_crowd_cache(key.slice);
        let (Some(cache), true) = (cache, is_wanted) else {
            return Ok(self.insert(self.in_memory(key, summary, pages, cancel)?));
        };
        let (format, bytes) = Format::encode(key, Packing::on_disk(key), summary, pages, cancel)?;
        // Another process may have solved it meanwhile.
        let is_saved = self.is_cached(&cache, key) || self.save(&cache, key, &bytes);
        let source = Source::Bytes { bytes, saved: is_saved.then(|| cache.path(key)) };
        Ok(self.insert(Table::new(key, format, source, &self.table_bytes)))
    }

    /// Packing five men's distances takes half as long as solving them, which is wasted if the cap drops them at once.
    fn would_crowd_cache(&self, slice: Slice) -> bool {
        let cap = lock(&self.options).cache_mib.saturating_mul(1 << 20);
        slice.men_count() == MAX_MEN && slice.rows() as u64 * PACKED_ROW_BYTES > cap / 4
    }

    fn is_cached(&self, cache: &Cache, key: Key) -> bool {
        cache.slot(key).is_ok_and(|end| end.is_some_and(|end| self.may_be_sound(key, end)))
    }

    /// Says whether it worked.
    fn save(&self, cache: &Cache, key: Key, bytes: &[u8]) -> bool {
        lock(&self.damaged).remove(&key);
        lock(&self.cache_use).written_since += bytes.len() as u64;
        cache.save(key, bytes).inspect_err(|error| log::warn!("cannot write {key}: {error}")).is_ok()
    }

    pub fn save_proof(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let Some(folder) = self.options().cache else { return Ok(()) };
        Cache::at(folder).save_proof(name, bytes)?;
        lock(&self.cache_use).written_since += bytes.len() as u64;
        self.trim_cache();
        Ok(())
    }

    /// A table that counts against the budget, but that only its holder can find.
    pub fn in_memory(&self, key: Key, summary: Summary, pages: &dyn Pages, cancel: &Cancel) -> Result<Table, Error> {
        let (format, bytes) = Format::encode(key, Packing::Planes, summary, pages, cancel)?;
        Ok(Table::new(key, format, Source::Bytes { bytes, saved: None }, &self.table_bytes))
    }

    fn close(&self, key: Key) -> Option<Arc<Table>> {
        self.tables.write().unwrap_or_else(PoisonError::into_inner).get_mut(&key.slice)?[key.metric as usize].take()
    }

    /// The open tables that have a file.
    fn in_files(&self) -> Vec<Arc<Table>> {
        let tables = self.tables.read().unwrap_or_else(PoisonError::into_inner);
        tables.values().flatten().flatten().filter(|table| table.path().is_some()).cloned().collect()
    }

    /// Its file stays, as the other tables in it may be sound.
    pub fn discard(&self, Damaged(key): Damaged) {
        if let Some(table) = self.close(key)
            && let Source::File { end, .. } = table.source
        {
            self.note_damage(key, end);
        }
    }

    /// The budget that leaves room for `bytes` of working memory, and for the tables that the work reads and makes.
    fn needed(bytes: usize) -> usize {
        bytes + bytes / 3
    }

    /// How many jobs that each need `bytes` of working memory can run at once, beside a fair share for the tables.
    pub fn room_for(&self, bytes: usize) -> Result<usize, Error> {
        let budget = self.budget.load(Relaxed);
        if Self::needed(bytes) > budget {
            let needed_mib = Self::needed(bytes).div_ceil(1 << 20);
            return Err(Error::OutOfMemory { needed_mib, budget_mib: Some(budget >> 20) });
        }
        Ok((budget / 2 / bytes.max(1)).max(1))
    }

    /// Sets working memory aside, and evicts tables to make room for it.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation<'_>, Error> {
        let reserved = self.reserved_bytes.fetch_add(bytes, Relaxed) + bytes;
        let reservation = Reservation(self, bytes);
        self.room_for(reserved)?;
        self.evict();
        Ok(reservation)
    }

    pub fn reserved_bytes(&self) -> usize {
        self.reserved_bytes.load(Relaxed)
    }

    /// How many evicted tables have had to be given up for good, because they were not in the cache.
    pub fn losses(&self) -> usize {
        self.losses.load(Relaxed)
    }

    /// Tables get a third of the budget or, with no cache to fall back on, somewhat less than half. An allocator seldom returns their small blocks to the system,
    /// so what they have once held, with the gaps between the blocks, is of no use to the solver.
    fn evict(&self) {
        let budget = self.budget.load(Relaxed);
        let limit = self.tables_share.load(Relaxed).min(budget.saturating_sub(self.reserved_bytes.load(Relaxed)));
        if self.table_bytes.load(Relaxed) <= limit {
            return;
        }
        let mut tables = self.tables.write().unwrap_or_else(PoisonError::into_inner);
        let mut unused: Vec<&mut Option<Arc<Table>>> = tables.values_mut().flatten().collect();
        unused.retain(|slot| slot.as_ref().is_some_and(|table| Arc::strong_count(table) == 1));
        unused.sort_by_cached_key(|slot| slot.as_ref().map(|table| table.last_used.load(Relaxed)));
        for slot in unused {
            if self.table_bytes.load(Relaxed) <= limit - limit / 4 {
                break;
            }
            let is_lost = |table: Arc<Table>| table.path().is_none() && table.key.slice.men_count() >= CACHED_MEN;
            self.losses.fetch_add(slot.take().is_some_and(is_lost).into(), Relaxed);
        }
        tables.retain(|_, open| open.iter().any(Option::is_some));
    }

    /// Brings the cache back under its cap, once a solve no longer needs its files.
    pub fn trim_cache(&self) {
        let Options { cache: Some(folder), cache_mib, .. } = self.options() else { return };
        let (cap, mut usage) = (cache_mib.saturating_mul(1 << 20), lock(&self.cache_use));
        let fits = |measured: u64| measured + usage.written_since <= cap && usage.written_since < REMEASURE_AFTER;
        if usage.measured.map_or(usage.written_since == 0, fits) {
            return;
        }
        // A file was marked when it was opened, but may have been in use ever since.
        let open = self.in_files();
        let in_use = open.iter().filter(|table| table.last_used.load(Relaxed) >= usage.clock);
        for path in FxHashSet::from_iter(in_use.filter_map(|table| table.path())) {
            let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        let shrunk = Cache::at(folder).shrink_to(cap).inspect_err(|error| log::warn!("cannot trim the cache: {error}"));
        *usage = CacheUse { measured: shrunk.ok(), written_since: 0, clock: self.clock.load(Relaxed) };
        for table in open {
            if matches!(&table.source, Source::File { path, .. } if !path.exists()) {
                self.close(table.key);
            }
        }
    }
}
