//! Animation clips, and their values at a time.

use glam::{DMat4, DQuat, DVec3, DVec4};
use serde::{Deserialize, Serialize};

/// One animation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Clip {
    /// The name in the file, or empty.
    pub name: String,
    /// The time of the last key.
    pub duration_s: f64,
    pub(crate) tracks: Vec<Track>,
}

impl Clip {
    /// The time of the first key.
    pub fn start_s(&self) -> f64 {
        let curves = self.tracks.iter().flat_map(|it| [&it.translation, &it.rotation, &it.scale, &it.morph_weights]);
        let firsts = curves.flatten().filter_map(|curve| curve.times_s.first());
        firsts.fold(self.duration_s, |start_s, &time_s| start_s.min(time_s.into())).max(0.0)
    }
}

/// What a clip does to one node.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Track {
    pub node: usize,
    /// Stands in for the parts that have no curve.
    pub rest: Trs,
    pub translation: Option<Curve>,
    pub rotation: Option<Curve>,
    pub scale: Option<Curve>,
    pub morph_weights: Option<Curve>,
}

/// A transform as a scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Trs {
    pub translation: DVec3,
    /// A quaternion of any length.
    pub rotation: DVec4,
    pub scale: DVec3,
}

impl Default for Trs {
    fn default() -> Self {
        Self { translation: DVec3::ZERO, rotation: DVec4::W, scale: DVec3::ONE }
    }
}

impl Trs {
    pub(crate) fn to_matrix(self) -> DMat4 {
        DMat4::from_scale_rotation_translation(self.scale, unit_quaternion(self.rotation), self.translation)
    }
}

fn unit_quaternion(xyzw: DVec4) -> DQuat {
    DQuat::from_vec4(xyzw.normalize_or(DVec4::W))
}

impl Track {
    /// The node's transform at `time_s`, if the track moves it.
    pub(crate) fn transform_at(&self, time_s: f64) -> Option<DMat4> {
        self.translation.as_ref().or(self.rotation.as_ref()).or(self.scale.as_ref())?;
        let vector = |curve: &Curve| DVec3::from_array([0, 1, 2].map(curve.sampler(time_s)));
        let trs = Trs {
            translation: self.translation.as_ref().map_or(self.rest.translation, vector),
            rotation: self.rotation.as_ref().map_or(self.rest.rotation, |curve| curve.rotation_at(time_s)),
            scale: self.scale.as_ref().map_or(self.rest.scale, vector),
        };
        Some(trs.to_matrix())
    }

    /// The node's morph weights at `time_s`, if the track sets them.
    pub(crate) fn morph_weights_at(&self, time_s: f64) -> Option<Vec<f32>> {
        let curve = self.morph_weights.as_ref()?;
        Some((0..curve.width).map(curve.sampler(time_s)).map(|weight| weight as f32).collect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key has an in-tangent, a value and an out-tangent, in that order.
    CubicSpline,
}

impl Interpolation {
    pub(crate) fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

/// Values over time. Before its first key and after its last, a curve holds still.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Curve {
    /// Not empty.
    pub times_s: Vec<f32>,
    /// `width` numbers for each value of each key.
    pub values: Vec<f32>,
    pub width: usize,
    pub interpolation: Interpolation,
}

impl Curve {
    /// The keys before and after `time_s`, the time between them, and how much of that has passed.
    fn span(&self, time_s: f64) -> ([usize; 2], f64, f64) {
        let next = self.times_s.partition_point(|&key_s| key_s <= time_s as f32);
        let keys = [next.saturating_sub(1), next.min(self.times_s.len() - 1)];
        let [from_s, to_s] = keys.map(|key| f64::from(self.times_s[key]));
        let share = if to_s > from_s { ((time_s - from_s) / (to_s - from_s)).clamp(0.0, 1.0) } else { 0.0 };
        (keys, to_s - from_s, share)
    }

    fn number(&self, value: usize, component: usize) -> f64 {
        self.values[value * self.width + component].into()
    }

    /// A function from the index of a component to its value at `time_s`.
    fn sampler(&self, time_s: f64) -> impl Fn(usize) -> f64 {
        let ([from, to], span_s, t) = self.span(time_s);
        move |component| {
            let number = |value| self.number(value, component);
            match self.interpolation {
                Interpolation::Step => number(from),
                Interpolation::Linear => number(from) + (number(to) - number(from)) * t,
                Interpolation::CubicSpline => {
                    let (start, end) = (number(from * 3 + 1), number(to * 3 + 1));
                    let (out_tangent, in_tangent) = (number(from * 3 + 2) * span_s, number(to * 3) * span_s);
                    let bend = t * (1.0 - t) * ((1.0 - t) * out_tangent - t * in_tangent);
                    start + (end - start) * t * t * (3.0 - 2.0 * t) + bend
                }
            }
        }
    }

    fn rotation_at(&self, time_s: f64) -> DVec4 {
        if self.interpolation != Interpolation::Linear {
            return DVec4::from_array([0, 1, 2, 3].map(self.sampler(time_s)));
        }
        let (keys, _, share) = self.span(time_s);
        let [from, to] = keys.map(|key| unit_quaternion([0, 1, 2, 3].map(|axis| self.number(key, axis)).into()));
        from.slerp(to, share).into()
    }
}
