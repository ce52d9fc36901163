//! The console variables that the game registers, with the real game's defaults.

use crate::border::cvar::GameCvar;

macro_rules! settings {
    ($($setting:ident $name:literal $default:literal,)*) => {
        $(pub static $setting: GameCvar = GameCvar::new($name, $default);)*

        pub fn register() {
            $($setting.register();)*
        }
    };
}

settings! {
    TEAMPLAY c"mp_teamplay" c"0",
    TEAM_LIST c"mp_teamlist" c"hgrunt;scientist",
    MAP_OVERRIDES_TEAMS c"mp_teamoverride" c"1",
    FORCE_FIRST_TEAM c"mp_defaultteam" c"0",
    FRIENDLY_FIRE c"mp_friendlyfire" c"0",
    FRAG_LIMIT c"mp_fraglimit" c"0",
    TIME_LIMIT c"mp_timelimit" c"0",
    CHAT_TIME c"mp_chattime" c"10",
    FALL_DAMAGE c"mp_falldamage" c"0",
    WEAPON_STAY c"mp_weaponstay" c"0",
    FORCE_RESPAWN c"mp_forcerespawn" c"1",
    FLASHLIGHT c"mp_flashlight" c"0",
    // Its presence marks the anniversary game. Of the mode there is only the gun that has no bit.
    BUSTERS c"sv_busters" c"0",
    HOP_CAP c"mp_bhopcap" c"1",
    ALLOW_MONSTERS c"mp_allowmonsters" c"0",
    // Adrenaline Gamer's: `ctf` or `lms`, and the supplies that it leaves out.
    GAME_TYPE c"sv_ag_gametype" c"",
    NO_HEALTH_KITS c"sv_ag_ban_health" c"0",
    NO_BATTERIES c"sv_ag_ban_armour" c"0",
    NO_CHARGERS c"sv_ag_ban_recharg" c"0",
    // Our own: see `rules::imitation`.
    IMITATE c"fake_imitate" c"",
}
