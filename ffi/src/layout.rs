//! Sizes and offsets as a C compiler measures them, in bytes on i386 / amd64.

use core::mem::offset_of;

use crate::*;

const fn by_word_size(narrow: usize, wide: usize) -> usize {
    if size_of::<usize>() == 4 {
        narrow
    } else {
        wide
    }
}

macro_rules! layouts {
    ($($name:ident $narrow:literal / $wide:literal { $($field:ident: $near:literal / $far:literal,)* })*) => {$(
        const _: () = assert!(size_of::<$name>() == by_word_size($narrow, $wide));
        $(const _: () = assert!(offset_of!($name, $field) == by_word_size($near, $far));)*
    )*};
}

layouts! {
    edict_t 804 / 864 {
        serialnumber: 4 / 4, headnode: 16 / 24, num_leafs: 20 / 28, leafnums: 24 / 32,
        freetime: 120 / 128, pvPrivateData: 124 / 136, v: 128 / 144,
    }
    entvars_t 676 / 720 {
        origin: 8 / 8, velocity: 32 / 32, angles: 80 / 80, v_angle: 116 / 116, fixangle: 160 / 160,
        model: 184 / 184, absmin: 196 / 196, mins: 220 / 220, movetype: 264 / 264, solid: 268 / 268,
        effects: 280 / 280, light_level: 292 / 292, frame: 304 / 304, rendermode: 328 / 328,
        health: 352 / 352, frags: 356 / 356, weapons: 360 / 360, deadflag: 368 / 368,
        view_ofs: 372 / 372, button: 384 / 384, impulse: 388 / 388, chain: 392 / 392,
        dmg_inflictor: 396 / 400, owner: 408 / 424, groundentity: 412 / 432, spawnflags: 416 / 440,
        flags: 420 / 444, armorvalue: 444 / 468, waterlevel: 448 / 472, target: 456 / 480,
        targetname: 460 / 484, netname: 464 / 488, pContainingEntity: 520 / 544,
        maxspeed: 528 / 556, flFallVelocity: 564 / 592, oldbuttons: 572 / 600, iuser1: 580 / 608,
        euser1: 660 / 688,
    }
    globalvars_t 172 / 192 {
        frametime: 4 / 4, mapname: 12 / 12, deathmatch: 20 / 20, teamplay: 28 / 28,
        v_forward: 40 / 40, trace_allsolid: 76 / 76, trace_ent: 116 / 120,
        trace_hitgroup: 128 / 136, trace_flags: 132 / 140, maxClients: 144 / 152,
        maxEntities: 148 / 156, pStringBase: 152 / 160,
    }
    TraceResult 56 / 64 {
        fStartSolid: 4 / 4, flFraction: 16 / 16, vecEndPos: 20 / 20, flPlaneDist: 32 / 32,
        vecPlaneNormal: 36 / 36, pHit: 48 / 48, iHitgroup: 52 / 56,
    }
    enginefuncs_t 636 / 1272 {
        pfnEmitSound: 116 / 232, pfnEmitAmbientSound: 120 / 240, pfnTraceLine: 124 / 248,
        pfnTraceHull: 136 / 272, pfnServerCommand: 156 / 312, pfnClientCommand: 164 / 328,
        pfnMessageBegin: 184 / 368, pfnAlertMessage: 244 / 488, pfnPEntityOfEntIndex: 288 / 576,
        pfnRegUserMsg: 300 / 600, pfnCmd_Args: 328 / 656, pfnCreateFakeClient: 412 / 824,
        pfnRunPlayerMove: 416 / 832, pfnPlaybackEvent: 492 / 984, pfnAddServerCommand: 560 / 1120,
        pfnGetPlayerAuthId: 572 / 1144,
    }
    DLL_FUNCTIONS 200 / 400 {
        pfnSpawn: 4 / 8, pfnKeyValue: 24 / 48, pfnClientConnect: 60 / 120,
        pfnClientCommand: 76 / 152, pfnServerActivate: 84 / 168, pfnStartFrame: 100 / 200,
        pfnPM_Move: 136 / 272, pfnPM_Init: 140 / 280, pfnUpdateClientData: 152 / 304,
        pfnGetWeaponData: 168 / 336, pfnCmdStart: 172 / 344,
    }
    playermove_t 325072 / 335320 {
        origin: 56 / 56, movevars: 324848 / 334968, PM_PlaySound: 325044 / 335264,
    }
    mutil_funcs_t 72 / 144 {
        pfnCallGameEntity: 28 / 56, pfnGetUserMsgID: 32 / 64, pfnGetGameInfo: 44 / 88,
        pfnGetHookTables: 68 / 136,
    }
    cvar_t 20 / 32 {
        value: 12 / 20,
    }
    NEW_DLL_FUNCTIONS 20 / 40 {}
    KeyValueData 16 / 32 {}
    usercmd_t 52 / 52 {}
    clientdata_t 476 / 476 {}
    weapon_data_t 88 / 88 {}
    META_FUNCTIONS 32 / 64 {}
    meta_globals_t 20 / 32 {}
    plugin_info_t 36 / 64 {}
}
