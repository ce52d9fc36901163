//! The one [`Inbox`], which the hooks write to and the server empties each frame.

use parking_lot::{Mutex, MutexGuard};
use racc_server::engine::Inbox;

static INBOX: Mutex<Inbox> = Mutex::new(Inbox::EMPTY);

/// Never call the game, or anything that a hook is on, while holding this.
pub fn lock() -> MutexGuard<'static, Inbox> {
    INBOX.lock()
}
