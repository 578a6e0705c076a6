//! What a node does when its skeleton is updated.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use surefoot::{Event, EventKind};

use super::shortcut::Shortcut;
use super::{Gizmos, SurefootModifier3D};
use crate::character::Character;
use crate::convert::vector3;
use crate::lines::Drawing;
use crate::{crowd, surface};

impl SurefootModifier3D {
    pub(super) fn take_turn(mut node: Gd<Self>, dt: f32) {
        // Godot also updates a skeleton whenever a bone is set, with no time passed. The last step then stands.
        let is_step = dt > 0.0;
        let ready = Shortcut::find(node.instance_id_unchecked()).filter(|character| character.borrow().is_sound());
        let Some(shared) = ready.or_else(|| node.bind_mut().prepare(is_step)) else { return };
        if is_step {
            crowd::take_turn(&shared, dt);
            let character = shared.borrow();
            character.report.events().iter().for_each(|event| announce(&mut node, event));
            if let Some(lines) = &character.lines {
                node.bind_mut().drawing.iter_mut().for_each(|drawing| drawing.show(lines));
            }
        }
        shared.borrow().write();
    }

    /// Gives the character, if it can be stepped or written.
    fn prepare(&mut self, is_step: bool) -> Option<Rc<RefCell<Character>>> {
        let is_sound = self.check_character();
        if !is_step {
            return self.character.clone().filter(|_| is_sound);
        }
        self.bind_if_needed();
        let character = self.character.clone()?;
        if self.gizmos == Gizmos::Always || (self.gizmos == Gizmos::InEditor && godot::init::is_editor_hint()) {
            character.borrow_mut().lines.get_or_insert_default();
            self.prepare_drawing();
        } else {
            character.borrow_mut().lines = None;
            self.drawing.iter_mut().for_each(|drawing| drawing.show(&[]));
            let id = self.base().instance_id();
            self.shortcut.get_or_insert_with(|| Shortcut::new(id, character.clone()));
        }
        Some(character)
    }

    /// One that is not sound is bound again.
    pub(super) fn check_character(&mut self) -> bool {
        let is_sound = self.character.as_ref().is_none_or(|character| character.borrow().is_sound());
        if !is_sound {
            self.refresh();
        }
        is_sound
    }

    fn prepare_drawing(&mut self) {
        if self.drawing.is_none() {
            let drawing = Drawing::new();
            self.adopt(drawing.node.clone().upcast());
            self.drawing = Some(drawing);
        }
    }
}

/// Signals are deferred, so that what they call may free or move the skeleton that is now being updated.
fn announce(node: &mut Gd<SurefootModifier3D>, event: &Event) {
    let (signal, limb, has_contact) = match event.kind {
        EventKind::FootPlanted(leg) => ("foot_planted", leg, true),
        EventKind::FootLifted(leg) => ("foot_lifted", leg, true),
        EventKind::HandTouched(side) => ("hand_touched", side as usize, true),
        EventKind::HandReleased(side) => ("hand_released", side as usize, true),
        EventKind::HandArrived(side) => ("hand_arrived", side as usize, false),
        EventKind::HandLetGo(side) => ("hand_let_go", side as usize, false),
        EventKind::HandLostReach(side) => ("hand_lost_reach", side as usize, false),
        _ => return,
    };
    if node.has_connections(signal) {
        let (position, normal) = (vector3(event.position), vector3(event.normal));
        let arguments = vslice![signal, limb as i32, position, normal, surface::collider(event.surface)];
        node.call_deferred("emit_signal", if has_contact { arguments } else { &arguments[..2] });
    }
}
