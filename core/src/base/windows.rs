//! What starting a process needs on Windows alone.

use std::{
    io,
    os::windows::io::{AsRawHandle, RawHandle},
};

/// The app has no console, so without this flag each child would flash one up.
pub const CREATE_NO_WINDOW: u32 = 0x0800_0000;
pub const DETACHED_PROCESS: u32 = 0x8;

/// A child inherits this process's pipes even when it is given others, and a host waits until every
/// holder of a hook's output has gone.
#[expect(unsafe_code, reason = "the standard library has no stable way to say this")]
pub fn withhold_standard_streams() {
    const HANDLE_FLAG_INHERIT: u32 = 1;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }
    for handle in
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()]
    {
        // SAFETY: it changes one flag of a handle, and fails harmlessly on one that is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}
