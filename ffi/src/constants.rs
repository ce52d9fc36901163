//! The numbers that the engine and the game agree on. Each has the type of the field that holds it.

// `entvars_t::flags`
pub const FL_FLY: i32 = 1;
pub const FL_SWIM: i32 = 1 << 1;
pub const FL_CONVEYOR: i32 = 1 << 2;
pub const FL_CLIENT: i32 = 1 << 3;
pub const FL_INWATER: i32 = 1 << 4;
pub const FL_MONSTER: i32 = 1 << 5;
pub const FL_GODMODE: i32 = 1 << 6;
pub const FL_NOTARGET: i32 = 1 << 7;
pub const FL_SKIPLOCALHOST: i32 = 1 << 8;
pub const FL_ONGROUND: i32 = 1 << 9;
pub const FL_PARTIALGROUND: i32 = 1 << 10;
pub const FL_WATERJUMP: i32 = 1 << 11;
pub const FL_FROZEN: i32 = 1 << 12;
pub const FL_FAKECLIENT: i32 = 1 << 13;
pub const FL_DUCKING: i32 = 1 << 14;
pub const FL_FLOAT: i32 = 1 << 15;
pub const FL_GRAPHED: i32 = 1 << 16;
pub const FL_IMMUNE_WATER: i32 = 1 << 17;
pub const FL_IMMUNE_SLIME: i32 = 1 << 18;
pub const FL_IMMUNE_LAVA: i32 = 1 << 19;
pub const FL_PROXY: i32 = 1 << 20;
pub const FL_ALWAYSTHINK: i32 = 1 << 21;
pub const FL_BASEVELOCITY: i32 = 1 << 22;
pub const FL_MONSTERCLIP: i32 = 1 << 23;
pub const FL_ONTRAIN: i32 = 1 << 24;
pub const FL_WORLDBRUSH: i32 = 1 << 25;
pub const FL_SPECTATOR: i32 = 1 << 26;
pub const FL_CUSTOMENTITY: i32 = 1 << 29;
pub const FL_KILLME: i32 = 1 << 30;
pub const FL_DORMANT: i32 = 1 << 31;

// `entvars_t::movetype`
pub const MOVETYPE_NONE: i32 = 0;
pub const MOVETYPE_WALK: i32 = 3;
pub const MOVETYPE_STEP: i32 = 4;
pub const MOVETYPE_FLY: i32 = 5;
pub const MOVETYPE_TOSS: i32 = 6;
pub const MOVETYPE_PUSH: i32 = 7;
pub const MOVETYPE_NOCLIP: i32 = 8;
pub const MOVETYPE_FLYMISSILE: i32 = 9;
pub const MOVETYPE_BOUNCE: i32 = 10;
pub const MOVETYPE_BOUNCEMISSILE: i32 = 11;
pub const MOVETYPE_FOLLOW: i32 = 12;
pub const MOVETYPE_PUSHSTEP: i32 = 13;

// `entvars_t::solid`
pub const SOLID_NOT: i32 = 0;
pub const SOLID_TRIGGER: i32 = 1;
pub const SOLID_BBOX: i32 = 2;
pub const SOLID_SLIDEBOX: i32 = 3;
pub const SOLID_BSP: i32 = 4;

// `entvars_t::deadflag`
pub const DEAD_NO: i32 = 0;
pub const DEAD_DYING: i32 = 1;
pub const DEAD_DEAD: i32 = 2;
pub const DEAD_RESPAWNABLE: i32 = 3;
pub const DEAD_DISCARDBODY: i32 = 4;

// `entvars_t::effects`
pub const EF_BRIGHTFIELD: i32 = 1;
pub const EF_MUZZLEFLASH: i32 = 1 << 1;
pub const EF_BRIGHTLIGHT: i32 = 1 << 2;
pub const EF_DIMLIGHT: i32 = 1 << 3;
pub const EF_INVLIGHT: i32 = 1 << 4;
pub const EF_NOINTERP: i32 = 1 << 5;
pub const EF_LIGHT: i32 = 1 << 6;
pub const EF_NODRAW: i32 = 1 << 7;

// `entvars_t::rendermode`
pub const kRenderNormal: i32 = 0;
pub const kRenderTransColor: i32 = 1;
pub const kRenderTransTexture: i32 = 2;
pub const kRenderGlow: i32 = 3;
pub const kRenderTransAlpha: i32 = 4;
pub const kRenderTransAdd: i32 = 5;
pub const kRenderFxGlowShell: i32 = 19;

// `entvars_t::spawnflags`, for every class
pub const SF_NOT_DEATHMATCH: i32 = 1 << 11;
pub const SF_NORESPAWN: i32 = 1 << 30;

// `entvars_t::button`. A command carries the same bits in 16.
pub const IN_ATTACK: i32 = 1;
pub const IN_JUMP: i32 = 1 << 1;
pub const IN_DUCK: i32 = 1 << 2;
pub const IN_FORWARD: i32 = 1 << 3;
pub const IN_BACK: i32 = 1 << 4;
pub const IN_USE: i32 = 1 << 5;
pub const IN_CANCEL: i32 = 1 << 6;
pub const IN_LEFT: i32 = 1 << 7;
pub const IN_RIGHT: i32 = 1 << 8;
pub const IN_MOVELEFT: i32 = 1 << 9;
pub const IN_MOVERIGHT: i32 = 1 << 10;
pub const IN_ATTACK2: i32 = 1 << 11;
pub const IN_RUN: i32 = 1 << 12;
pub const IN_RELOAD: i32 = 1 << 13;
pub const IN_ALT1: i32 = 1 << 14;
pub const IN_SCORE: i32 = 1 << 15;

// What fills a point of the map
pub const CONTENTS_EMPTY: i32 = -1;
pub const CONTENTS_SOLID: i32 = -2;
pub const CONTENTS_WATER: i32 = -3;
pub const CONTENTS_SLIME: i32 = -4;
pub const CONTENTS_LAVA: i32 = -5;
pub const CONTENTS_SKY: i32 = -6;
pub const CONTENTS_ORIGIN: i32 = -7;
pub const CONTENTS_CLIP: i32 = -8;
pub const CONTENTS_CURRENT_0: i32 = -9;
pub const CONTENTS_CURRENT_90: i32 = -10;
pub const CONTENTS_CURRENT_180: i32 = -11;
pub const CONTENTS_CURRENT_270: i32 = -12;
pub const CONTENTS_CURRENT_UP: i32 = -13;
pub const CONTENTS_CURRENT_DOWN: i32 = -14;
pub const CONTENTS_TRANSLUCENT: i32 = -15;
pub const CONTENTS_LADDER: i32 = -16;

// The flags of `pfnTraceLine` and `pfnTraceHull`
pub const MOVE_NORMAL: i32 = 0;
pub const MOVE_NOMONSTERS: i32 = 1;
pub const MOVE_MISSILE: i32 = 2;
pub const MOVE_IGNORE_GLASS: i32 = 0x100;

// The hulls of `pfnTraceHull` and of the map. `playermove_t::usehull` numbers them differently.
pub const point_hull: i32 = 0;
pub const human_hull: i32 = 1;
pub const large_hull: i32 = 2;
pub const head_hull: i32 = 3;

// `TraceResult::iHitgroup`
pub const HITGROUP_GENERIC: i32 = 0;
pub const HITGROUP_HEAD: i32 = 1;
pub const HITGROUP_CHEST: i32 = 2;
pub const HITGROUP_STOMACH: i32 = 3;
pub const HITGROUP_LEFTARM: i32 = 4;
pub const HITGROUP_RIGHTARM: i32 = 5;
pub const HITGROUP_LEFTLEG: i32 = 6;
pub const HITGROUP_RIGHTLEG: i32 = 7;

// The flags of movement's traces
pub const PM_NORMAL: i32 = 0;
pub const PM_STUDIO_IGNORE: i32 = 1;
pub const PM_STUDIO_BOX: i32 = 2;
pub const PM_GLASS_IGNORE: i32 = 4;
pub const PM_WORLD_ONLY: i32 = 8;
pub const PM_TRACELINE_PHYSENTSONLY: i32 = 0;
pub const PM_TRACELINE_ANYVISIBLE: i32 = 1;

// What `PM_GetModelType` returns
pub const mod_brush: i32 = 0;
pub const mod_sprite: i32 = 1;
pub const mod_alias: i32 = 2;
pub const mod_studio: i32 = 3;

// Whom a message is for
pub const MSG_BROADCAST: i32 = 0;
pub const MSG_ONE: i32 = 1;
pub const MSG_ALL: i32 = 2;
pub const MSG_INIT: i32 = 3;
pub const MSG_PVS: i32 = 4;
pub const MSG_PAS: i32 = 5;
pub const MSG_PVS_R: i32 = 6;
pub const MSG_PAS_R: i32 = 7;
pub const MSG_ONE_UNRELIABLE: i32 = 8;
pub const MSG_SPEC: i32 = 9;

// The engine's own messages
pub const SVC_TEMPENTITY: i32 = 23;
pub const SVC_INTERMISSION: i32 = 30;
pub const SVC_CDTRACK: i32 = 32;
pub const SVC_WEAPONANIM: i32 = 35;
pub const SVC_ROOMTYPE: i32 = 37;
pub const SVC_DIRECTOR: i32 = 51;

// Temporary entities
pub const TE_BEAMPOINTS: i32 = 0;
pub const TE_GUNSHOT: i32 = 2;
pub const TE_EXPLOSION: i32 = 3;
pub const TE_SMOKE: i32 = 5;
pub const TE_BLOODSPRITE: i32 = 115;
pub const TE_EXPLFLAG_NOSOUND: i32 = 4;

// Sound channels and flags
pub const CHAN_AUTO: i32 = 0;
pub const CHAN_WEAPON: i32 = 1;
pub const CHAN_VOICE: i32 = 2;
pub const CHAN_ITEM: i32 = 3;
pub const CHAN_BODY: i32 = 4;
pub const CHAN_STREAM: i32 = 5;
pub const CHAN_STATIC: i32 = 6;
pub const SND_STOP: i32 = 1 << 5;
pub const SND_CHANGE_VOL: i32 = 1 << 6;
pub const SND_CHANGE_PITCH: i32 = 1 << 7;
pub const SND_SPAWNING: i32 = 1 << 8;
pub const PITCH_NORM: i32 = 100;

// The flags of `pfnPlaybackEvent`
pub const FEV_NOTHOST: i32 = 1;
pub const FEV_RELIABLE: i32 = 1 << 1;
pub const FEV_GLOBAL: i32 = 1 << 2;
pub const FEV_UPDATE: i32 = 1 << 3;
pub const FEV_HOSTONLY: i32 = 1 << 4;
pub const FEV_SERVER: i32 = 1 << 5;
pub const FEV_CLIENT: i32 = 1 << 6;

// `cvar_t::flags`
pub const FCVAR_ARCHIVE: i32 = 1;
pub const FCVAR_USERINFO: i32 = 1 << 1;
pub const FCVAR_SERVER: i32 = 1 << 2;
pub const FCVAR_EXTDLL: i32 = 1 << 3;
pub const FCVAR_CLIENTDLL: i32 = 1 << 4;
pub const FCVAR_PROTECTED: i32 = 1 << 5;
pub const FCVAR_SPONLY: i32 = 1 << 6;
pub const FCVAR_PRINTABLEONLY: i32 = 1 << 7;
pub const FCVAR_UNLOGGED: i32 = 1 << 8;

// The levels of `pfnAlertMessage`
pub const at_notice: i32 = 0;
pub const at_console: i32 = 1;
pub const at_aiconsole: i32 = 2;
pub const at_warning: i32 = 3;
pub const at_error: i32 = 4;
pub const at_logged: i32 = 5;

// The places of `pfnClientPrintf`
pub const print_console: i32 = 0;
pub const print_center: i32 = 1;
pub const print_chat: i32 = 2;

// `entvars_t::takedamage`
pub const DAMAGE_NO: f32 = 0.0;
pub const DAMAGE_YES: f32 = 1.0;
pub const DAMAGE_AIM: f32 = 2.0;

// A sound's volume, and how fast it fades with distance
pub const VOL_NORM: f32 = 1.0;
pub const ATTN_NONE: f32 = 0.0;
pub const ATTN_NORM: f32 = 0.8;
pub const ATTN_STATIC: f32 = 1.25;
pub const ATTN_IDLE: f32 = 2.0;

// Limits
pub const MAX_CLIENTS: usize = 32;
pub const MAX_USER_MSG_DATA: usize = 192;
pub const MAX_INFO_STRING: usize = 256;
