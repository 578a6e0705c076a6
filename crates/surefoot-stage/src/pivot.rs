//! The joint that carries a move's travel.

use surefoot::posing::Puppet;
use surefoot::{Clip, Error, Humanoid};
use surefoot_io::Model;

/// Gives a model whose `puppet` has no joint above its hips one called `root`, and measures it again.
pub fn add_pivot(model: &mut Model, puppet: &Puppet) -> Result<Puppet, Error> {
    let parts = || puppet.humanoid().parts();
    let character = model.character(&parts().map(|(_, joint)| joint).collect::<Vec<_>>(), &Clip::new("", Vec::new())?);
    let root = model.add_carrier("root", &character);
    let humanoid = Humanoid::from_parts(parts().map(|(part, joint)| (part, joint + usize::from(joint >= root))));
    Puppet::new(model.skeleton(), &humanoid, &model.skin_points())
}
