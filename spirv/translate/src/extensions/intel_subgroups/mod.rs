//! The `intel_sub_group_*` functions of OpenCL C. Where their extension is off they stay calls of imported functions.

mod motion_estimation;
mod transfers;

pub(super) use motion_estimation::MotionEstimation;
pub(super) use transfers::Transfers;
