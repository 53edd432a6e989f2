//! Something that is done with a resource if the program ends between two frames.

pub struct LastAct<T>(Option<Box<dyn FnOnce(&mut T) + Send + Sync>>);

impl<T> Default for LastAct<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> LastAct<T> {
    pub fn of(act: impl FnOnce(&mut T) + Send + Sync + 'static) -> Self {
        Self(Some(Box::new(act)))
    }

    /// For the resource's `drop`.
    pub fn perform(self, on: &mut T) {
        if let Some(act) = self.0 {
            act(on);
        }
    }
}
