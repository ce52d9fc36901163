//! The main settings as the engine's variables, for `server.cfg`, control panels and other plugins.

use std::ffi::{CStr, CString};

use racc_admin::{Admin, SettingSource};
use racc_ffi::{FCVAR_EXTDLL, cvar_t};

use crate::border::MainThread;
use crate::engine::Cvar;

/// Each is `racc_` and a setting's key.
const NAMES: [&CStr; 11] = [
    c"racc_quota",
    c"racc_min_bots",
    c"racc_free_slots",
    c"racc_wait_for_human",
    c"racc_skill",
    c"racc_weapons",
    c"racc_chat",
    c"racc_radio",
    c"racc_balance",
    c"racc_hold_fire",
    c"racc_ignore_humans",
];

/// The engine keeps pointers to them, and rewrites them.
static VARIABLES: [MainThread<cvar_t>; NAMES.len()] =
    [const { MainThread::new(cvar_t::ZERO) }; NAMES.len()];

struct Mirror {
    name: &'static CStr,
    cvar: Cvar,
    /// What we last wrote. Any other text is an admin's.
    written: CString,
}

#[derive(Default)]
pub struct Cvars(Vec<Mirror>);

impl Cvars {
    pub fn register(admin: &Admin) -> Cvars {
        let mirrors = NAMES
            .into_iter()
            .zip(&VARIABLES)
            .filter_map(|(name, variable)| {
                Some(Mirror {
                    name,
                    cvar: Cvar::register(name, FCVAR_EXTDLL, variable)?,
                    written: CString::default(),
                })
            });
        let mut cvars = Cvars(mirrors.collect());
        cvars.publish(admin);
        cvars
    }

    /// Takes up what has been typed. If anything was, [`Cvars::publish`] should follow.
    pub fn poll(&mut self, admin: &mut Admin, source: SettingSource) -> bool {
        let mut changed = false;
        for mirror in &mut self.0 {
            let news = |text: &CStr| (text != &*mirror.written).then(|| text.to_owned());
            if let Some(text) = mirror.cvar.with_text(news) {
                if let Err(refusal) =
                    admin.follow_cvar(key(mirror.name), &text.to_string_lossy(), source)
                {
                    log::warn!("{}: {refusal}", mirror.name.to_string_lossy());
                }
                (mirror.written, changed) = (text, true);
            }
        }
        changed
    }

    /// Switches are written as numbers, which is how other plugins read a variable.
    pub fn publish(&mut self, admin: &Admin) {
        for mirror in &mut self.0 {
            let value = admin.value(key(mirror.name)).unwrap_or_default();
            let value = match value.as_str() {
                "on" => c"1".into(),
                "off" => c"0".into(),
                other => CString::new(other).unwrap_or_default(),
            };
            if value != mirror.written {
                Cvar::set(mirror.name, &value);
                mirror.written = mirror.cvar.with_text(CStr::to_owned);
            }
        }
    }
}

fn key(name: &CStr) -> &str {
    name.to_str()
        .unwrap_or_default()
        .trim_start_matches("racc_")
}
