//! How one clip is to be cleaned.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use surefoot::posing::{CleanSettings, Cleaned, Contact, Puppet};
use surefoot::{Humanoid, Part};

use super::character::Character;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cleaning {
    /// In seconds. None is the whole clip.
    pub span: Option<[f32; 2]>,
    #[serde(rename = "loop")]
    pub closes_loop: bool,
    /// None until one has been corrected.
    pub contacts: Option<Vec<Spell>>,
}

/// A contact, as a project holds it.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Spell {
    pub part: String,
    pub from: f32,
    pub to: f32,
}

impl From<&Contact> for Spell {
    fn from(contact: &Contact) -> Self {
        Self { part: contact.part.name().to_owned(), from: contact.from, to: contact.to }
    }
}

impl Cleaning {
    pub fn start(&self) -> f32 {
        self.span.map_or(0.0, |[from, _]| from)
    }

    pub fn run(&self, character: &Character, humanoid: Option<&Humanoid>, clip: usize) -> Result<Cleaned> {
        let humanoid = humanoid.context("only a humanoid's clips can be cleaned")?;
        let puppet = Puppet::new(character.skeleton(), humanoid, &character.model().skin_points())?;
        let mut settings = CleanSettings::default().with_loop(self.closes_loop);
        if let Some([from, to]) = self.span {
            settings = settings.with_span(from, to);
        }
        if let Some(spells) = &self.contacts {
            let contact = |spell: &Spell| Ok(Contact::new(spell.part.parse::<Part>()?, spell.from, spell.to));
            settings = settings.with_contacts(spells.iter().map(contact).collect::<Result<Vec<_>>>()?);
        }
        Ok(puppet.clean(&character.clips[clip], &settings)?)
    }
}
