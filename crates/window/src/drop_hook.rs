//! A callback that runs on a resource if the program ends between two frames.

pub struct DropHook<T>(Option<Box<dyn FnOnce(&mut T) + Send + Sync>>);

impl<T> Default for DropHook<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> DropHook<T> {
    pub fn new(hook: impl FnOnce(&mut T) + Send + Sync + 'static) -> Self {
        Self(Some(Box::new(hook)))
    }

    /// Call this from the resource's `drop`.
    pub fn run(self, resource: &mut T) {
        if let Some(hook) = self.0 {
            hook(resource);
        }
    }
}
