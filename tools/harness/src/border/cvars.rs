//! Console variables. The engine keeps a library's own record, and rewrites it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::CString;
use std::ptr;
use std::rc::Rc;

use racc_ffi::cvar_t;

use super::{c_string, owned};

/// The engine's own, with a stock dedicated server's values.
const BUILT_IN: &[(&str, &str)] = &[
    ("clockwindow", "0.5"),
    ("coop", "0"),
    ("deathmatch", "1"),
    ("developer", "0"),
    ("edgefriction", "2"),
    ("hostname", "Half-Life"),
    ("mapcyclefile", "mapcycle.txt"),
    ("motdfile", "motd.txt"),
    ("mp_footsteps", "1"),
    ("skill", "1"),
    ("sv_accelerate", "10"),
    ("sv_aim", "0"),
    ("sv_airaccelerate", "10"),
    ("sv_bounce", "1"),
    ("sv_cheats", "0"),
    ("sv_clienttrace", "3.5"),
    ("sv_friction", "4"),
    ("sv_gravity", "800"),
    ("sv_lan", "1"),
    ("sv_maxspeed", "270"),
    ("sv_maxvelocity", "2000"),
    ("sv_password", ""),
    ("sv_rollangle", "0"),
    ("sv_rollspeed", "0"),
    ("sv_skyname", "desert"),
    ("sv_stepsize", "18"),
    ("sv_stopspeed", "100"),
    ("sv_visiblemaxplayers", "-1"),
    ("sv_wateraccelerate", "10"),
    ("sv_waterfriction", "1"),
    ("sv_zmax", "4096"),
];

struct Cvar {
    record: *mut cvar_t,
    text: CString,
    /// The record and its name, if they are not a library's.
    storage: Option<(Rc<Cell<cvar_t>>, CString)>,
}

impl Cvar {
    fn set(&mut self, value: &str) {
        self.text = c_string(value);
        // SAFETY: the record is ours, or its library promised that it lasts and is writable.
        unsafe {
            (*self.record).string = self.text.as_ptr();
            (*self.record).value = libc::atof(self.text.as_ptr()) as f32;
        }
    }
}

/// One of the engine's own variables, to be read without a search for its name.
pub struct BuiltInCvar(Rc<Cell<cvar_t>>);

impl BuiltInCvar {
    pub fn number(&self) -> f32 {
        self.0.get().value
    }
}

/// By name in lower case.
pub struct EngineCvars(RefCell<BTreeMap<String, Cvar>>);

impl EngineCvars {
    pub fn new() -> Self {
        let cvars = Self(RefCell::default());
        for (name, value) in BUILT_IN {
            cvars.add(name, value, None);
        }
        cvars
    }

    /// The first to register a name keeps it.
    fn add(&self, name: &str, value: &str, record: Option<*mut cvar_t>) {
        let make = || {
            let mut storage = None;
            let record = record.unwrap_or_else(|| {
                let name = c_string(name);
                let record = Rc::new(Cell::new(cvar_t {
                    name: name.as_ptr(),
                    ..cvar_t::ZERO
                }));
                storage.insert((record, name)).0.as_ptr()
            });
            let mut cvar = Cvar {
                record,
                text: CString::default(),
                storage,
            };
            cvar.set(value);
            cvar
        };
        self.0
            .borrow_mut()
            .entry(name.to_ascii_lowercase())
            .or_insert_with(make);
    }

    /// Metamod registers a `copy` for a plugin, and leaves the plugin's own record alone.
    ///
    /// # Safety
    /// `record` is null, or holds C strings and, unless copied, outlasts the engine's use of it.
    pub(super) unsafe fn register(&self, record: *mut cvar_t, copy: bool) -> Option<()> {
        // SAFETY: the caller's promise.
        let (name, value) = unsafe { (owned(record.as_ref()?.name)?, owned((*record).string)?) };
        self.add(&name, &value, (!copy).then_some(record));
        Some(())
    }

    fn with<R>(&self, name: &str, work: impl FnOnce(&mut Cvar) -> R) -> Option<R> {
        let mut all = self.0.borrow_mut();
        match all.get_mut(name) {
            Some(cvar) => Some(work(cvar)),
            None => all.get_mut(&name.to_ascii_lowercase()).map(work),
        }
    }

    pub(super) fn record(&self, name: &str) -> *mut cvar_t {
        self.with(name, |cvar| cvar.record)
            .unwrap_or(ptr::null_mut())
    }

    pub(super) fn raw_text(&self, name: &str) -> *const std::ffi::c_char {
        self.with(name, |cvar| cvar.text.as_ptr())
            .unwrap_or(c"".as_ptr())
    }

    pub(super) fn name_of(&self, record: *mut cvar_t) -> Option<String> {
        let all = self.0.borrow();
        all.iter()
            .find(|(_, cvar)| cvar.record == record)
            .map(|(name, _)| name.clone())
    }

    /// # Panics
    /// If it is not one of the engine's own.
    pub fn built_in(&self, name: &str) -> BuiltInCvar {
        let record = self.with(name, |cvar| Some(cvar.storage.as_ref()?.0.clone()));
        BuiltInCvar(record.flatten().expect("the cvar is built in"))
    }

    pub fn number(&self, name: &str) -> f32 {
        // SAFETY: as in `Cvar::set`.
        self.with(name, |cvar| unsafe { (*cvar.record).value })
            .unwrap_or(0.0)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.with(name, |cvar| cvar.text.to_string_lossy().into_owned())
    }

    /// False if there is no such variable.
    pub fn set(&self, name: &str, value: &str) -> bool {
        self.with(name, |cvar| cvar.set(value)).is_some()
    }
}
