//! The task of both sides: three needs grow, and a character tends the greatest that is over a
//! threshold until it is met.

pub const THRESHOLD: f32 = 0.5;
/// Hunger, thirst and fatigue.
pub type Levels = [f32; 3];

pub fn at_the_start(character: usize) -> Levels {
    [0.618, 0.414, 0.732].map(|step: f32| (character as f32 * step).fract() * 0.6)
}

/// One frame's worth.
pub fn grown([hunger, thirst, fatigue]: Levels) -> Levels {
    [hunger + 0.002, thirst + 0.003, fatigue + 0.001].map(|level| level.min(1.0))
}

/// One frame's worth. True once the need is met.
pub fn tend(level: &mut f32, frames: &mut u32) -> bool {
    *frames += 1;
    let is_met = *frames >= 20;
    if is_met {
        *level = 0.0;
        *frames = 0;
    }
    is_met
}

/// An app with a crowd in it.
pub trait Side {
    fn frame(&mut self);
    /// How many needs have been met so far.
    fn needs_met(&mut self) -> u64;
}
