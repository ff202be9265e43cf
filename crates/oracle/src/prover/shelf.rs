//! A prover's store, among those of the other provers that share its memory.

use std::sync::{
    Arc, Mutex, PoisonError, RwLock, Weak,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::store::Store;

#[derive(Default)]
pub struct Shelf {
    /// Locked for writing throughout a proof.
    pub store: RwLock<Store>,
    /// What the store held when last it grew, and what the solver was about to take.
    held: AtomicUsize,
    family: Arc<Mutex<Vec<Weak<Self>>>>,
}

impl Shelf {
    pub fn first() -> Arc<Self> {
        Self::default().sibling()
    }

    /// An empty one that shares the memory.
    pub fn sibling(&self) -> Arc<Self> {
        let shelf = Arc::new(Self { family: Arc::clone(&self.family), ..Self::default() });
        let mut family = self.family.lock().unwrap_or_else(PoisonError::into_inner);
        family.retain(|member| member.strong_count() > 0);
        family.push(Arc::downgrade(&shelf));
        shelf
    }

    pub fn note(&self, held: usize) {
        self.held.store(held, Relaxed);
    }

    /// What the others hold. If that is more than the `room` for them, those with no proof under way give way.
    pub fn held_by_others(&self, room: usize) -> usize {
        let family = self.family.lock().unwrap_or_else(PoisonError::into_inner);
        let others =
            Vec::from_iter(family.iter().filter_map(Weak::upgrade).filter(|other| !std::ptr::eq(&**other, self)));
        let sum = || others.iter().map(|other| other.held.load(Relaxed)).sum::<usize>();
        for other in &others {
            if sum() > room
                && let Ok(mut store) = other.store.try_write()
            {
                store.shrink_to(room / others.len());
                other.note(store.bytes());
            }
        }
        sum()
    }
}
