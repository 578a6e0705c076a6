//! What a private field could take from a public type, with no change to any signature.

use surefoot::posing::*;
use surefoot::*;

fn is_shareable<T: Send + Sync + Unpin + 'static>() {}

/// It fails by not compiling.
const _: () = {
    let _ = is_shareable::<(Skeleton, Humanoid, Clip, Rig, RigSettings, State, Frame, Report, Parameter, Error)>;
    let _ = is_shareable::<(Chain, ChainSettings, Fabrik2d, Target, Goal, JointLimit, RigBuilder<'_>, Member<'_>)>;
    let _ = is_shareable::<(Puppet, Poser, Pose, HandShapes, Move, FittedMove, BodyReach, BodyReachReport)>;
    #[cfg(feature = "mesh-world")]
    let _ = is_shareable::<MeshWorld>;
    let _: Option<&dyn World> = None;
};
