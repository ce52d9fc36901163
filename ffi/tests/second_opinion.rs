//! Our declarations against those of `xash3d-ffi`, which are generated from the engine's headers.
//!
//! The checks are constants, so they hold for any word size that this file is compiled for.

use std::mem::offset_of;

use racc_ffi as ours;
use xash3d_ffi::{common, player_move, server};

/// Compares each field's offset, and with `==` or `<=` the size of the whole. A field that the two
/// name differently is given with their name after a slash.
macro_rules! same_layout {
    ($($ours:ident $size:tt $theirs:ty { $($field:ident $(/ $other:ident)?)* })*) => {$(
        const _: () = assert!(size_of::<ours::$ours>() $size size_of::<$theirs>());
        $(same_layout!(@ $ours, $theirs, $field $($other)? $field);)*
    )*};
    (@ $ours:ident, $theirs:ty, $field:ident $other:ident $($unused:ident)?) => {
        const _: () = assert!(offset_of!(ours::$ours, $field) == offset_of!($theirs, $other));
    };
}

macro_rules! same_value {
    ($($module:ident { $($name:ident)* })*) => {$($(
        const _: () = assert!(ours::$name as i64 as i32 == $module::$name as i64 as i32);
    )*)*};
}

same_layout! {
    enginefuncs_t == server::enginefuncs_s {
        pfnPrecacheModel pfnPrecacheSound pfnSetModel pfnModelIndex pfnModelFrames pfnSetSize
        pfnChangeLevel pfnGetSpawnParms pfnSaveSpawnParms pfnVecToYaw pfnVecToAngles pfnMoveToOrigin
        pfnChangeYaw pfnChangePitch pfnFindEntityByString pfnGetEntityIllum pfnFindEntityInSphere
        pfnFindClientInPVS pfnEntitiesInPVS pfnMakeVectors pfnAngleVectors pfnCreateEntity
        pfnRemoveEntity pfnCreateNamedEntity pfnMakeStatic pfnEntIsOnFloor pfnDropToFloor
        pfnWalkMove pfnSetOrigin pfnEmitSound pfnEmitAmbientSound pfnTraceLine pfnTraceToss
        pfnTraceMonsterHull pfnTraceHull pfnTraceModel pfnTraceTexture pfnTraceSphere
        pfnGetAimVector pfnServerCommand pfnServerExecute pfnClientCommand pfnParticleEffect
        pfnLightStyle pfnDecalIndex pfnPointContents pfnMessageBegin pfnMessageEnd pfnWriteByte
        pfnWriteChar pfnWriteShort pfnWriteLong pfnWriteAngle pfnWriteCoord pfnWriteString
        pfnWriteEntity pfnCVarRegister pfnCVarGetFloat pfnCVarGetString pfnCVarSetFloat
        pfnCVarSetString pfnAlertMessage pfnEngineFprintf pfnPvAllocEntPrivateData
        pfnPvEntPrivateData pfnFreeEntPrivateData pfnSzFromIndex pfnAllocString pfnGetVarsOfEnt
        pfnPEntityOfEntOffset pfnEntOffsetOfPEntity pfnIndexOfEdict pfnPEntityOfEntIndex
        pfnFindEntityByVars pfnGetModelPtr pfnRegUserMsg pfnAnimationAutomove pfnGetBonePosition
        pfnFunctionFromName pfnNameForFunction pfnClientPrintf pfnServerPrint pfnCmd_Args
        pfnCmd_Argv pfnCmd_Argc pfnGetAttachment pfnCRC32_Init pfnCRC32_ProcessBuffer
        pfnCRC32_ProcessByte pfnCRC32_Final pfnRandomLong pfnRandomFloat pfnSetView pfnTime
        pfnCrosshairAngle pfnLoadFileForMe pfnFreeFile pfnEndSection pfnCompareFileTime
        pfnGetGameDir pfnCvar_RegisterVariable pfnFadeClientVolume pfnSetClientMaxspeed
        pfnCreateFakeClient pfnRunPlayerMove pfnNumberOfEntities pfnGetInfoKeyBuffer pfnInfoKeyValue
        pfnSetKeyValue pfnSetClientKeyValue pfnIsMapValid pfnStaticDecal pfnPrecacheGeneric
        pfnGetPlayerUserId pfnBuildSoundMsg pfnIsDedicatedServer pfnCVarGetPointer pfnGetPlayerWONId
        pfnInfo_RemoveKey pfnGetPhysicsKeyValue pfnSetPhysicsKeyValue pfnGetPhysicsInfoString
        pfnPrecacheEvent pfnPlaybackEvent pfnSetFatPVS pfnSetFatPAS pfnCheckVisibility
        pfnDeltaSetField pfnDeltaUnsetField pfnDeltaAddEncoder pfnGetCurrentPlayer pfnCanSkipPlayer
        pfnDeltaFindField pfnDeltaSetFieldByIndex pfnDeltaUnsetFieldByIndex pfnSetGroupMask
        pfnCreateInstancedBaseline pfnCvar_DirectSet pfnForceUnmodified pfnGetPlayerStats
        pfnAddServerCommand pfnVoice_GetClientListening pfnVoice_SetClientListening
        pfnGetPlayerAuthId pfnSequenceGet pfnSequencePickSentence pfnGetFileSize
        pfnGetApproxWavePlayLen pfnIsCareerMatch pfnGetLocalizedStringLength
        pfnRegisterTutorMessageShown pfnGetTimesTutorMessageShown pfnProcessTutorMessageDecayBuffer
        pfnConstructTutorMessageDecayBuffer pfnResetTutorMessageDecayData pfnQueryClientCvarValue
        pfnQueryClientCvarValue2 pfnCheckParm pfnPEntityOfEntIndexAllEntities
    }
    link_t == common::link_s {
        prev next
    }
    edict_t == server::edict_s {
        free serialnumber area headnode num_leafs leafnums/__bindgen_anon_1 freetime pvPrivateData v
    }
    entvars_t == server::entvars_s {
        classname globalname origin oldorigin velocity basevelocity clbasevelocity movedir angles
        avelocity punchangle v_angle endpos startpos impacttime starttime fixangle idealpitch
        pitch_speed ideal_yaw yaw_speed modelindex model viewmodel weaponmodel absmin absmax mins
        maxs size ltime nextthink movetype solid skin body effects gravity friction light_level
        sequence gaitsequence frame animtime framerate controller blending scale rendermode
        renderamt rendercolor renderfx health frags weapons takedamage deadflag view_ofs button
        impulse chain dmg_inflictor enemy aiment owner groundentity spawnflags flags colormap team
        max_health teleport_time armortype armorvalue waterlevel watertype target targetname netname
        message dmg_take dmg_save dmg dmgtime noise noise1 noise2 noise3 speed air_finished
        pain_finished radsuit_finished pContainingEntity playerclass maxspeed fov weaponanim
        pushmsec bInDuck flTimeStepSound flSwimTime flDuckTime iStepLeft flFallVelocity gamestate
        oldbuttons groupinfo iuser1 iuser2 iuser3 iuser4 fuser1 fuser2 fuser3 fuser4 vuser1 vuser2
        vuser3 vuser4 euser1 euser2 euser3 euser4
    }
    globalvars_t == server::globalvars_t {
        time frametime force_retouch mapname startspot deathmatch coop teamplay serverflags
        found_secrets v_forward v_up v_right trace_allsolid trace_startsolid trace_fraction
        trace_endpos trace_plane_normal trace_plane_dist trace_ent trace_inopen trace_inwater
        trace_hitgroup trace_flags msg_entity/changelevel cdAudioTrack maxClients maxEntities
        pStringBase pSaveData vecLandmarkOffset
    }
    TraceResult == server::TraceResult {
        fAllSolid fStartSolid fInOpen fInWater flFraction vecEndPos flPlaneDist vecPlaneNormal pHit
        iHitgroup
    }
    cvar_t == common::cvar_s {
        name string flags value next
    }
    KeyValueData == server::KeyValueData_s {
        szClassName szKeyName szValue fHandled
    }
    usercmd_t == common::usercmd_s {
        lerp_msec msec viewangles forwardmove sidemove upmove lightlevel buttons impulse
        weaponselect impact_index impact_position
    }
    clientdata_t == common::clientdata_s {
        origin velocity viewmodel punchangle flags waterlevel watertype view_ofs health bInDuck
        weapons flTimeStepSound flDuckTime flSwimTime waterjumptime maxspeed fov weaponanim m_iId
        ammo_shells ammo_nails ammo_cells ammo_rockets m_flNextAttack tfstate pushmsec deadflag
        physinfo iuser1 iuser2 iuser3 iuser4 fuser1 fuser2 fuser3 fuser4 vuser1 vuser2 vuser3 vuser4
    }
    weapon_data_t == common::weapon_data_s {
        m_iId m_iClip m_flNextPrimaryAttack m_flNextSecondaryAttack m_flTimeWeaponIdle m_fInReload
        m_fInSpecialReload m_flNextReload m_flPumpTime m_fReloadTime m_fAimedDamage m_fNextAimBonus
        m_fInZoom m_iWeaponState iuser1 iuser2 iuser3 iuser4 fuser1 fuser2 fuser3 fuser4
    }
    DLL_FUNCTIONS == server::DLL_FUNCTIONS {
        pfnGameInit pfnSpawn pfnThink pfnUse pfnTouch pfnBlocked pfnKeyValue pfnSave pfnRestore
        pfnSetAbsBox pfnSaveWriteFields pfnSaveReadFields pfnSaveGlobalState pfnRestoreGlobalState
        pfnResetGlobalState pfnClientConnect pfnClientDisconnect pfnClientKill pfnClientPutInServer
        pfnClientCommand pfnClientUserInfoChanged pfnServerActivate pfnServerDeactivate
        pfnPlayerPreThink pfnPlayerPostThink pfnStartFrame pfnParmsNewLevel pfnParmsChangeLevel
        pfnGetGameDescription pfnPlayerCustomization pfnSpectatorConnect pfnSpectatorDisconnect
        pfnSpectatorThink pfnSys_Error pfnPM_Move pfnPM_Init pfnPM_FindTextureType
        pfnSetupVisibility pfnUpdateClientData pfnAddToFullPack pfnCreateBaseline
        pfnRegisterEncoders pfnGetWeaponData pfnCmdStart pfnCmdEnd pfnConnectionlessPacket
        pfnGetHullBounds pfnCreateInstancedBaselines pfnInconsistentFile pfnAllowLagCompensation
    }
    NEW_DLL_FUNCTIONS == server::NEW_DLL_FUNCTIONS {
        pfnOnFreeEntPrivateData pfnGameShutdown pfnShouldCollide pfnCvarValue pfnCvarValue2
    }
    pmplane_t == common::pmplane_t {
        normal dist
    }
    pmtrace_t == common::pmtrace_s {
        allsolid startsolid inopen inwater fraction endpos plane ent deltavelocity hitgroup
    }
    trace_t == common::trace_t {
        allsolid startsolid inopen inwater fraction endpos plane ent hitgroup
    }
    hull_t == common::hull_s {
        clipnodes/__bindgen_anon_1 planes firstclipnode lastclipnode clip_mins clip_maxs
    }
    physent_t == player_move::physent_s {
        name player origin model studiomodel mins maxs info angles solid skin rendermode frame
        sequence controller blending movetype takedamage blooddecal team classnumber iuser1 iuser2
        iuser3 iuser4 fuser1 fuser2 fuser3 fuser4 vuser1 vuser2 vuser3 vuser4
    }
    movevars_t <= common::movevars_s {
        gravity stopspeed maxspeed spectatormaxspeed accelerate airaccelerate wateraccelerate
        friction edgefriction waterfriction entgravity bounce stepsize maxvelocity zmax waveHeight
        footsteps skyName rollangle rollspeed skycolor_r skycolor_g skycolor_b skyvec_x skyvec_y
        skyvec_z
    }
    playermove_t == player_move::playermove_s {
        player_index server multiplayer time frametime forward right up origin angles oldangles
        velocity movedir basevelocity view_ofs flDuckTime bInDuck flTimeStepSound iStepLeft
        flFallVelocity punchangle flSwimTime flNextPrimaryAttack effects flags usehull gravity
        friction oldbuttons waterjumptime dead deadflag spectator movetype onground waterlevel
        watertype oldwaterlevel sztexturename chtexturetype maxspeed clientmaxspeed iuser1 iuser2
        iuser3 iuser4 fuser1 fuser2 fuser3 fuser4 vuser1 vuser2 vuser3 vuser4 numphysent physents
        nummoveent moveents numvisent visents cmd numtouch touchindex physinfo movevars player_mins
        player_maxs PM_Info_ValueForKey PM_Particle PM_TestPlayerPosition Con_NPrintf Con_DPrintf
        Con_Printf Sys_FloatTime PM_StuckTouch PM_PointContents PM_TruePointContents
        PM_HullPointContents PM_PlayerTrace PM_TraceLine RandomLong RandomFloat PM_GetModelType
        PM_GetModelBounds PM_HullForBsp PM_TraceModel COM_FileSize COM_LoadFile COM_FreeFile
        memfgets runfuncs PM_PlaySound PM_TraceTexture PM_PlaybackEventFull PM_PlayerTraceEx
        PM_TestPlayerPositionEx PM_TraceLineEx PM_TraceSurface
    }
}

same_value! {
    server {
        INTERFACE_VERSION NEW_DLL_FUNCTIONS_VERSION
    }
    common {
        FL_FLY FL_SWIM FL_CONVEYOR FL_CLIENT FL_INWATER FL_MONSTER FL_GODMODE FL_NOTARGET
        FL_SKIPLOCALHOST FL_ONGROUND FL_PARTIALGROUND FL_WATERJUMP FL_FROZEN FL_FAKECLIENT
        FL_DUCKING FL_FLOAT FL_GRAPHED FL_IMMUNE_WATER FL_IMMUNE_SLIME FL_IMMUNE_LAVA FL_PROXY
        FL_ALWAYSTHINK FL_BASEVELOCITY FL_MONSTERCLIP FL_ONTRAIN FL_WORLDBRUSH FL_SPECTATOR
        FL_CUSTOMENTITY FL_KILLME FL_DORMANT MOVETYPE_NONE MOVETYPE_WALK MOVETYPE_STEP MOVETYPE_FLY
        MOVETYPE_TOSS MOVETYPE_PUSH MOVETYPE_NOCLIP MOVETYPE_FLYMISSILE MOVETYPE_BOUNCE
        MOVETYPE_BOUNCEMISSILE MOVETYPE_FOLLOW MOVETYPE_PUSHSTEP SOLID_NOT SOLID_TRIGGER SOLID_BBOX
        SOLID_SLIDEBOX SOLID_BSP DEAD_NO DEAD_DYING DEAD_DEAD DEAD_RESPAWNABLE DEAD_DISCARDBODY
        EF_BRIGHTFIELD EF_MUZZLEFLASH EF_BRIGHTLIGHT EF_DIMLIGHT EF_INVLIGHT EF_NOINTERP EF_LIGHT
        EF_NODRAW kRenderNormal kRenderTransColor kRenderTransTexture kRenderGlow kRenderTransAlpha
        kRenderTransAdd IN_ATTACK IN_JUMP IN_DUCK IN_FORWARD IN_BACK IN_USE IN_CANCEL IN_LEFT
        IN_RIGHT IN_MOVELEFT IN_MOVERIGHT IN_ATTACK2 IN_RUN IN_RELOAD IN_ALT1 IN_SCORE
        CONTENTS_EMPTY CONTENTS_SOLID CONTENTS_WATER CONTENTS_SLIME CONTENTS_LAVA CONTENTS_SKY
        CONTENTS_ORIGIN CONTENTS_CLIP CONTENTS_CURRENT_0 CONTENTS_CURRENT_90 CONTENTS_CURRENT_180
        CONTENTS_CURRENT_270 CONTENTS_CURRENT_UP CONTENTS_CURRENT_DOWN CONTENTS_TRANSLUCENT
        CONTENTS_LADDER MSG_BROADCAST MSG_ONE MSG_ALL MSG_INIT MSG_PVS MSG_PAS MSG_PVS_R MSG_PAS_R
        MSG_ONE_UNRELIABLE MSG_SPEC TE_BEAMPOINTS TE_GUNSHOT TE_EXPLOSION TE_SMOKE
        TE_EXPLFLAG_NOSOUND CHAN_AUTO CHAN_WEAPON CHAN_VOICE CHAN_ITEM CHAN_BODY CHAN_STREAM
        CHAN_STATIC SND_STOP SND_CHANGE_VOL SND_CHANGE_PITCH SND_SPAWNING PITCH_NORM FCVAR_ARCHIVE
        FCVAR_USERINFO FCVAR_SERVER FCVAR_EXTDLL FCVAR_CLIENTDLL FCVAR_PROTECTED FCVAR_SPONLY
        FCVAR_PRINTABLEONLY FCVAR_UNLOGGED MAX_CLIENTS MAX_INFO_STRING
    }
    player_move {
        PM_NORMAL PM_STUDIO_IGNORE PM_STUDIO_BOX PM_GLASS_IGNORE PM_WORLD_ONLY
        PM_TRACELINE_PHYSENTSONLY PM_TRACELINE_ANYVISIBLE MAX_PHYSENTS MAX_MOVEENTS
    }
}
