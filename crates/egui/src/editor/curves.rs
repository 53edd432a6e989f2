//! The few shapes that a curve can be called by, and a ready-made curve for each.

use ironwill_mind::Curve;

/// The widest falling ramp that counts as a switch. No curve steps down, so rules write one so.
const SWITCH_WIDTH: f32 = 0.011;
/// What a factor that only leans one way gives at its worst.
const LEANING: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    Rises,
    Falls,
    /// 0 below a threshold. For a yes or no, it must be yes.
    OnlyFrom,
    OnlyUnder,
    Varies,
}

impl Shape {
    pub const READY_MADE: [Self; 4] = [Self::OnlyFrom, Self::OnlyUnder, Self::Rises, Self::Falls];

    pub fn of(curve: &Curve, is_flag: bool) -> Self {
        let (low, high) = if is_flag { (0.0, 1.0) } else { curve.span() };
        let (first, last) = (curve.at(low), curve.at(high));
        let (least, most) = curve.range_between(low, high);
        let is_switch = is_flag || threshold(curve).is_some();
        match () {
            _ if first == last
                || !is_flag && (least < first.min(last) || most > first.max(last)) =>
            {
                Self::Varies
            }
            _ if is_switch && first == 0.0 => Self::OnlyFrom,
            _ if is_switch && last == 0.0 => Self::OnlyUnder,
            _ if first < last => Self::Rises,
            _ => Self::Falls,
        }
    }

    pub fn label(self, is_flag: bool) -> &'static str {
        let labels = match self {
            Self::OnlyFrom => ["Only from", "Only if"],
            Self::OnlyUnder => ["Only under", "Unless"],
            Self::Rises => ["More", "More if"],
            Self::Falls => ["Less", "Less if"],
            Self::Varies => ["Varies"; 2],
        };
        labels[usize::from(is_flag)]
    }

    /// A curve of this shape for a measure that matters from `low` to `high`.
    pub fn curve(self, is_flag: bool, (low, high): (f32, f32)) -> Curve {
        match (self, is_flag) {
            (Self::OnlyFrom, true) => Curve::Step(1.0),
            (Self::OnlyUnder, true) => Curve::Linear(1.0, 0.0),
            (Self::Falls, true) => Curve::Points(vec![(0.0, 1.0), (1.0, LEANING)]),
            (_, true) => Curve::Points(vec![(0.0, LEANING), (1.0, 1.0)]),
            (Self::OnlyFrom | Self::OnlyUnder, _) => self.switch_at(rounded(low.midpoint(high))),
            (Self::Falls, _) => Curve::Linear(high, low),
            _ => Curve::Linear(low, high),
        }
    }

    pub fn switch_at(self, threshold: f32) -> Curve {
        match self {
            Self::OnlyUnder => Curve::Linear(
                threshold,
                rounded(threshold - 0.01).min(threshold.next_down()),
            ),
            _ => Curve::Step(threshold),
        }
    }
}

/// Where a curve that is a switch changes over.
pub(super) fn threshold(curve: &Curve) -> Option<f32> {
    match *curve {
        Curve::Step(edge) => Some(edge),
        Curve::Linear(from, to) if from > to && from - to < SWITCH_WIDTH => Some(from),
        _ => None,
    }
}

pub(super) fn rounded(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}
