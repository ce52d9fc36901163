//! Ordinary frames do not allocate.
//!
//! This program stands in for the C library's `malloc` and `realloc`, and counts the calls that come
//! from the plugin on the server's thread. `RACC_TRACE_ALLOCATIONS=1` prints where each comes from.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::alloc::{GlobalAlloc, Layout};
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::{env, mem, ptr};

use racc_harness::{Mode, Server};

unsafe extern "C" {
    fn __libc_malloc(size: usize) -> *mut c_void;
    fn __libc_calloc(count: usize, size: usize) -> *mut c_void;
    fn __libc_realloc(old: *mut c_void, size: usize) -> *mut c_void;
    fn __libc_memalign(align: usize, size: usize) -> *mut c_void;
}

/// The harness allocates all the time, and goes round the count.
struct Uncounted;

// SAFETY: the C library's allocator keeps the trait's promises.
unsafe impl GlobalAlloc for Uncounted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: an alignment is a power of two.
        unsafe { __libc_memalign(layout.align(), layout.size()).cast() }
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the block came from `alloc`.
        unsafe { libc::free(block.cast()) }
    }
}

#[global_allocator]
static ALLOCATOR: Uncounted = Uncounted;

thread_local! {
    /// `None` while nothing is counted.
    static COUNT: Cell<Option<u32>> = const { Cell::new(None) };
}

/// Whether the nearest caller that is outside this program is the plugin.
fn is_called_by_the_plugin() -> bool {
    let object = |address: *const c_void| {
        // SAFETY: `dladdr` fills a record of pointers, and its file name lasts while the object is loaded.
        unsafe {
            let mut info: libc::Dl_info = mem::zeroed();
            (libc::dladdr(address, &mut info) != 0).then(|| CStr::from_ptr(info.dli_fname))
        }
    };
    let mut callers = [ptr::null_mut(); 8];
    // SAFETY: the array has room for that many.
    let depth = unsafe { libc::backtrace(callers.as_mut_ptr(), callers.len() as i32) };
    let own = object(is_called_by_the_plugin as *const c_void);
    let mut objects = callers[..depth as usize].iter().map(|&it| object(it));
    let name = objects.find(|&other| other != own).flatten();
    name.is_some_and(|name| name.to_bytes().ends_with(b"racc.so"))
}

fn note() {
    // Finding the caller may allocate.
    let Some(count) = COUNT.take() else { return };
    let is_ours = is_called_by_the_plugin();
    if is_ours && env::var_os("RACC_TRACE_ALLOCATIONS").is_some() {
        println!("{}", Backtrace::force_capture());
    }
    COUNT.set(Some(count + u32::from(is_ours)));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    note();
    // SAFETY: any size will do.
    unsafe { __libc_malloc(size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    note();
    // SAFETY: any size will do.
    unsafe { __libc_calloc(count, size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(old: *mut c_void, size: usize) -> *mut c_void {
    note();
    // SAFETY: the caller's own arguments.
    unsafe { __libc_realloc(old, size) }
}

fn allocates(work: impl FnOnce()) -> bool {
    COUNT.set(Some(0));
    work();
    COUNT.take() > Some(0)
}

fn frames_that_allocate(server: &Server, frames: usize) -> usize {
    let count = (0..frames).filter(|_| allocates(|| server.frame())).count();
    println!("{count} of {frames} frames allocate");
    count
}

fn server(teamplay: u8) -> Server {
    let setup = racc_libraries::setup(Mode::Proxy)
        .cvar("mp_teamplay", teamplay)
        .command("racc set wait_for_mesh on");
    let server = setup.start().unwrap();
    server.run(1.0);
    assert!(
        allocates(|| _ = server.command("racc status")),
        "the count is blind"
    );
    server
}

#[test]
fn an_empty_server_never_allocates() {
    let server = server(0);
    server.run(5.0);
    assert_eq!(frames_that_allocate(&server, 2000), 0);
}

/// What is left is a frame in which something new is learnt, a sound plays for the first time, a bot
/// chats, or the atlas's notes go to its thread.
#[test]
fn in_a_match_hardly_any_frame_allocates() {
    for teamplay in [0, 1] {
        let server = server(teamplay);
        (0..8).for_each(|_| _ = server.command("racc add skill=expert"));
        server.run(60.0);
        assert_eq!(server.players().len(), 8);
        assert!(frames_that_allocate(&server, 4000) < 60);
    }
}
