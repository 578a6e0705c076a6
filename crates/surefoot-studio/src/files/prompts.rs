//! The questions that opening and saving put to the user.

use eframe::egui::{self, Button, Context, Id, Modal, Ui};

use super::load::{Role, file_name};
use super::{Files, Question};
use crate::widgets;
use crate::work::Desk;

impl Files {
    pub(super) fn ask(&mut self, context: &Context, desk: &mut Desk) {
        let Some(question) = self.question.take() else { return };
        let frame = egui::Frame::popup(&context.global_style()).inner_margin(18).corner_radius(8);
        let id = Id::unique(("question", std::mem::discriminant(&question)));
        let modal = Modal::new(id).frame(frame).show(context, |ui| {
            ui.set_width(460.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            self.put(&question, ui, desk)
        });
        if !modal.inner && context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape)) {
            self.leaving = None;
        } else if !modal.inner {
            self.question = Some(question);
        }
    }

    /// Returns whether it was answered.
    fn put(&mut self, question: &Question, ui: &mut Ui, desk: &mut Desk) -> bool {
        match question {
            Question::Failure(message) => {
                let text = format!("{}\n\nYour open work is as it was.", widgets::sentences(message));
                choice(ui, "That did not work", &text, &["OK"]).is_some()
            }
            Question::Unsaved => {
                let text = format!("Your changes to {} will be lost unless you save them.", desk.character.name());
                let answer = choice(ui, "Save your work?", &text, &["Save", "Discard", "Cancel"]);
                match answer {
                    Some(0) => self.save(desk),
                    Some(1) => self.finish_leaving(desk),
                    Some(_) => self.leaving = None,
                    None => {}
                }
                answer.is_some()
            }
            Question::CharacterOrClips(path) => {
                let (title, add) = (format!("{} has no mesh", file_name(path)), "Add its clips");
                let text = format!("Its clips can play on {}, or it can open as a skeleton.", desk.character.name());
                let answer = choice(ui, &title, &text, &[add, "Open the skeleton", "Cancel"]);
                if let Some(&role) = answer.and_then(|answer| [Role::Clips, Role::Main].get(answer)) {
                    self.waiting.push_front((path.clone(), role));
                }
                answer.is_some()
            }
        }
    }
}

fn choice(ui: &mut Ui, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    ui.heading(title);
    ui.label(text);
    buttons(ui, answers).or(ui.input(|input| input.key_pressed(egui::Key::Enter)).then_some(0))
}

/// A row of answers, of which the first is the usual one.
fn buttons(ui: &mut Ui, answers: &[&str]) -> Option<usize> {
    ui.add_space(4.0);
    let mut chosen = None;
    ui.horizontal(|ui| {
        for (index, answer) in answers.iter().enumerate() {
            if ui.add(Button::new(*answer).selected(index == 0).min_size(egui::vec2(84.0, 26.0))).clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen
}
