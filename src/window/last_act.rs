//! Something that is done with a resource if the program ends between two frames.

pub struct LastAct<T>(Option<Box<dyn FnOnce(&T) + Send + Sync>>);

impl<T> Default for LastAct<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> LastAct<T> {
    pub fn of(act: impl FnOnce(&T) + Send + Sync + 'static) -> Self {
        Self(Some(Box::new(act)))
    }

    /// For the resource's `drop`.
    pub fn perform(self, on: &T) {
        if let Some(act) = self.0 {
            act(on);
        }
    }
}
