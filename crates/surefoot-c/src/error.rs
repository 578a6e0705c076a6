//! Results, their messages, and the wall that stops a panic.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use surefoot::ErrorKind;

const MESSAGE_ROOM: usize = 1024;

thread_local! {
    static MESSAGE: RefCell<[u8; MESSAGE_ROOM]> = const { RefCell::new([0; MESSAGE_ROOM]) };
}

/// What came of a call. After any but `SF_OK`, `sf_last_error` says more. Later releases may add codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum SfResult {
    /// It worked.
    SfOk = 0,
    /// A pointer that is needed is null.
    SfErrorNull = 1,
    /// A struct's `size` is wrong.
    SfErrorSize = 2,
    /// A count, a stride or a capacity is wrong.
    SfErrorLength = 3,
    /// An index, an enum or a string is not one that the call takes, or two handles do not belong together.
    SfErrorArgument = 4,
    /// The handle is in use by another call. See its threading rule.
    SfErrorBusy = 5,
    /// A number is not finite, or cannot be used. The joints and the state are as they were.
    SfErrorBadInput = 6,
    /// The joints, or their rest pose.
    SfErrorSkeleton = 7,
    /// A name matches no joint, or more than one.
    SfErrorUnknownJoint = 8,
    /// A clip's keys or name.
    SfErrorClip = 9,
    /// Joints do not form the chain that a solver needs.
    SfErrorChain = 10,
    /// The character lacks a part that the call needs.
    SfErrorMissingPart = 11,
    /// A parameter's name or value.
    SfErrorSetting = 12,
    /// The points of a skin.
    SfErrorMesh = 13,
    /// The text of a file, or the bytes of a saved state.
    SfErrorFormat = 14,
    /// A fault in Surefoot. The handles of the call can still be destroyed.
    SfErrorInternal = 15,
}

#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub code: SfResult,
    pub message: Cow<'static, str>,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

impl SfResult {
    pub(crate) fn because(self, message: impl Into<Cow<'static, str>>) -> Error {
        Error { code: self, message: message.into() }
    }
}

impl Error {
    /// Says which of several things the error is in.
    pub fn within(self, place: impl std::fmt::Display) -> Self {
        self.code.because(format!("in {place}: {}", self.message))
    }
}

impl From<surefoot::Error> for Error {
    fn from(error: surefoot::Error) -> Self {
        let code = match error.kind() {
            ErrorKind::Skeleton => SfResult::SfErrorSkeleton,
            ErrorKind::UnknownJoint => SfResult::SfErrorUnknownJoint,
            ErrorKind::Clip => SfResult::SfErrorClip,
            ErrorKind::Chain => SfResult::SfErrorChain,
            ErrorKind::MissingPart => SfResult::SfErrorMissingPart,
            ErrorKind::Setting => SfResult::SfErrorSetting,
            ErrorKind::Mesh => SfResult::SfErrorMesh,
            ErrorKind::Format => SfResult::SfErrorFormat,
            _ => SfResult::SfErrorArgument,
        };
        code.because(error.to_string())
    }
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> SfResult {
    let error = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return SfResult::SfOk,
        Ok(Err(error)) => error,
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            SfResult::SfErrorInternal.because(format!("a fault in Surefoot: {}", cause.unwrap_or("no cause given")))
        }
    };
    let length = error.message.floor_char_boundary(MESSAGE_ROOM - 1);
    MESSAGE.with_borrow_mut(|message| {
        message[..length].copy_from_slice(&error.message.as_bytes()[..length]);
        message[length] = 0;
    });
    error.code
}

/// Why this thread's latest failed call failed, or "". It lasts until another call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn sf_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast())
}

/// The library's release, in the form of `SF_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boundary::text;

    fn last_error() -> &'static str {
        // SAFETY: the message ends in a zero, and lives as long as this thread.
        unsafe { text(sf_last_error(), "message") }.unwrap()
    }

    #[test]
    fn panic_becomes_a_code_and_a_message() {
        assert_eq!(guard(|| panic!("leg {}", 3)), SfResult::SfErrorInternal);
        assert_eq!(last_error(), "a fault in Surefoot: leg 3");
    }

    #[test]
    fn long_message_is_cut_between_characters() {
        assert_eq!(guard(|| Err(SfResult::SfErrorClip.because("é".repeat(MESSAGE_ROOM)))), SfResult::SfErrorClip);
        assert_eq!(last_error(), "é".repeat(MESSAGE_ROOM / 2 - 1));
    }
}
