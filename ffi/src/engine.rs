//! The engine's functions.

use core::ffi::{c_char, c_long, c_void};

use crate::{TraceResult, cvar_t, edict_t, entvars_t, qboolean, string_t, vec3_t};

/// The slots that every supported engine has, up to `pfnGetPlayerAuthId`.
pub const ENGINE_SLOTS_LEAST: usize = 144;

pub type ServerCommandFn = slot!(());
pub type DeltaEncoderFn = slot!((fields: *mut c_void, from: *const u8, to: *const u8));

table! {
    /// The longest form of the table. An engine's own may end anywhere from [`ENGINE_SLOTS_LEAST`] on,
    /// so reach it through a raw pointer, one slot at a time: never copy it or make a reference to it.
    struct enginefuncs_t {
        pfnPrecacheModel(path: *const c_char) -> i32;
        pfnPrecacheSound(path: *const c_char) -> i32;
        pfnSetModel(entity: *mut edict_t, path: *const c_char);
        pfnModelIndex(path: *const c_char) -> i32;
        pfnModelFrames(model: i32) -> i32;
        pfnSetSize(entity: *mut edict_t, mins: *const vec3_t, maxs: *const vec3_t);
        pfnChangeLevel(map: *const c_char, landmark: *const c_char);
        pfnGetSpawnParms(entity: *mut edict_t);
        pfnSaveSpawnParms(entity: *mut edict_t);
        pfnVecToYaw(direction: *const vec3_t) -> f32;
        pfnVecToAngles(direction: *const vec3_t, angles: *mut vec3_t);
        pfnMoveToOrigin(entity: *mut edict_t, goal: *const vec3_t, distance: f32, how: i32);
        pfnChangeYaw(entity: *mut edict_t);
        pfnChangePitch(entity: *mut edict_t);
        pfnFindEntityByString(
            after: *mut edict_t, field: *const c_char, value: *const c_char,
        ) -> *mut edict_t;
        pfnGetEntityIllum(entity: *mut edict_t) -> i32;
        pfnFindEntityInSphere(
            after: *mut edict_t, centre: *const vec3_t, radius: f32,
        ) -> *mut edict_t;
        pfnFindClientInPVS(viewer: *mut edict_t) -> *mut edict_t;
        pfnEntitiesInPVS(viewer: *mut edict_t) -> *mut edict_t;
        pfnMakeVectors(angles: *const vec3_t);
        pfnAngleVectors(
            angles: *const vec3_t, forward: *mut vec3_t, right: *mut vec3_t, up: *mut vec3_t,
        );
        pfnCreateEntity() -> *mut edict_t;
        pfnRemoveEntity(entity: *mut edict_t);
        pfnCreateNamedEntity(class: string_t) -> *mut edict_t;
        pfnMakeStatic(entity: *mut edict_t);
        pfnEntIsOnFloor(entity: *mut edict_t) -> i32;
        pfnDropToFloor(entity: *mut edict_t) -> i32;
        pfnWalkMove(entity: *mut edict_t, yaw: f32, distance: f32, mode: i32) -> i32;
        pfnSetOrigin(entity: *mut edict_t, origin: *const vec3_t);
        pfnEmitSound(
            entity: *mut edict_t, channel: i32, sample: *const c_char, volume: f32,
            attenuation: f32, flags: i32, pitch: i32,
        );
        pfnEmitAmbientSound(
            entity: *mut edict_t, at: *const vec3_t, sample: *const c_char, volume: f32,
            attenuation: f32, flags: i32, pitch: i32,
        );
        pfnTraceLine(
            from: *const vec3_t, to: *const vec3_t, flags: i32, skip: *mut edict_t,
            out: *mut TraceResult,
        );
        pfnTraceToss(entity: *mut edict_t, skip: *mut edict_t, out: *mut TraceResult);
        pfnTraceMonsterHull(
            entity: *mut edict_t, from: *const vec3_t, to: *const vec3_t, flags: i32,
            skip: *mut edict_t, out: *mut TraceResult,
        ) -> i32;
        pfnTraceHull(
            from: *const vec3_t, to: *const vec3_t, flags: i32, hull: i32, skip: *mut edict_t,
            out: *mut TraceResult,
        );
        pfnTraceModel(
            from: *const vec3_t, to: *const vec3_t, hull: i32, entity: *mut edict_t,
            out: *mut TraceResult,
        );
        pfnTraceTexture(
            entity: *mut edict_t, from: *const vec3_t, to: *const vec3_t,
        ) -> *const c_char;
        pfnTraceSphere(
            from: *const vec3_t, to: *const vec3_t, flags: i32, radius: f32, skip: *mut edict_t,
            out: *mut TraceResult,
        );
        pfnGetAimVector(player: *mut edict_t, speed: f32, out: *mut vec3_t);
        pfnServerCommand(text: *const c_char);
        pfnServerExecute();
        pfnClientCommand(player: *mut edict_t, format: *const c_char, ...);
        pfnParticleEffect(at: *const vec3_t, direction: *const vec3_t, colour: f32, count: f32);
        pfnLightStyle(style: i32, pattern: *const c_char);
        pfnDecalIndex(name: *const c_char) -> i32;
        pfnPointContents(at: *const vec3_t) -> i32;
        pfnMessageBegin(destination: i32, id: i32, at: *const vec3_t, player: *mut edict_t);
        pfnMessageEnd();
        pfnWriteByte(value: i32);
        pfnWriteChar(value: i32);
        pfnWriteShort(value: i32);
        pfnWriteLong(value: i32);
        pfnWriteAngle(value: f32);
        pfnWriteCoord(value: f32);
        pfnWriteString(value: *const c_char);
        pfnWriteEntity(value: i32);
        pfnCVarRegister(cvar: *mut cvar_t);
        pfnCVarGetFloat(name: *const c_char) -> f32;
        pfnCVarGetString(name: *const c_char) -> *const c_char;
        pfnCVarSetFloat(name: *const c_char, value: f32);
        pfnCVarSetString(name: *const c_char, value: *const c_char);
        pfnAlertMessage(level: i32, format: *const c_char, ...);
        pfnEngineFprintf(file: *mut c_void, format: *const c_char, ...);
        pfnPvAllocEntPrivateData(entity: *mut edict_t, size: c_long) -> *mut c_void;
        pfnPvEntPrivateData(entity: *mut edict_t) -> *mut c_void;
        pfnFreeEntPrivateData(entity: *mut edict_t);
        pfnSzFromIndex(string: string_t) -> *const c_char;
        pfnAllocString(text: *const c_char) -> string_t;
        pfnGetVarsOfEnt(entity: *mut edict_t) -> *mut entvars_t;
        pfnPEntityOfEntOffset(bytes: i32) -> *mut edict_t;
        pfnEntOffsetOfPEntity(entity: *const edict_t) -> i32;
        pfnIndexOfEdict(entity: *const edict_t) -> i32;
        pfnPEntityOfEntIndex(index: i32) -> *mut edict_t;
        pfnFindEntityByVars(vars: *mut entvars_t) -> *mut edict_t;
        pfnGetModelPtr(entity: *mut edict_t) -> *mut c_void;
        pfnRegUserMsg(name: *const c_char, size: i32) -> i32;
        pfnAnimationAutomove(entity: *const edict_t, time: f32);
        pfnGetBonePosition(
            entity: *const edict_t, bone: i32, origin: *mut vec3_t, angles: *mut vec3_t,
        );
        pfnFunctionFromName(name: *const c_char) -> usize;
        pfnNameForFunction(address: usize) -> *const c_char;
        pfnClientPrintf(player: *mut edict_t, place: i32, text: *const c_char);
        pfnServerPrint(text: *const c_char);
        pfnCmd_Args() -> *const c_char;
        pfnCmd_Argv(index: i32) -> *const c_char;
        pfnCmd_Argc() -> i32;
        pfnGetAttachment(
            entity: *const edict_t, attachment: i32, origin: *mut vec3_t, angles: *mut vec3_t,
        );
        pfnCRC32_Init(crc: *mut u32);
        pfnCRC32_ProcessBuffer(crc: *mut u32, bytes: *mut c_void, length: i32);
        pfnCRC32_ProcessByte(crc: *mut u32, byte: u8);
        pfnCRC32_Final(crc: u32) -> u32;
        pfnRandomLong(low: i32, high: i32) -> i32;
        pfnRandomFloat(low: f32, high: f32) -> f32;
        pfnSetView(player: *const edict_t, camera: *const edict_t);
        pfnTime() -> f32;
        pfnCrosshairAngle(player: *const edict_t, pitch: f32, yaw: f32);
        pfnLoadFileForMe(path: *const c_char, length: *mut i32) -> *mut u8;
        pfnFreeFile(content: *mut c_void);
        pfnEndSection(name: *const c_char);
        pfnCompareFileTime(first: *const c_char, second: *const c_char, order: *mut i32) -> i32;
        pfnGetGameDir(out: *mut c_char);
        pfnCvar_RegisterVariable(cvar: *mut cvar_t);
        pfnFadeClientVolume(
            player: *const edict_t, percent: i32, fade_out: i32, hold: i32, fade_in: i32,
        );
        pfnSetClientMaxspeed(player: *const edict_t, speed: f32);
        pfnCreateFakeClient(name: *const c_char) -> *mut edict_t;
        pfnRunPlayerMove(
            bot: *mut edict_t, view: *const vec3_t, forward: f32, side: f32, up: f32, buttons: u16,
            impulse: u8, msec: u8,
        );
        pfnNumberOfEntities() -> i32;
        pfnGetInfoKeyBuffer(player: *mut edict_t) -> *mut c_char;
        pfnInfoKeyValue(info: *mut c_char, key: *const c_char) -> *mut c_char;
        pfnSetKeyValue(info: *mut c_char, key: *const c_char, value: *const c_char);
        pfnSetClientKeyValue(
            index: i32, info: *mut c_char, key: *const c_char, value: *const c_char,
        );
        pfnIsMapValid(map: *const c_char) -> i32;
        pfnStaticDecal(at: *const vec3_t, decal: i32, entity: i32, model: i32);
        pfnPrecacheGeneric(path: *const c_char) -> i32;
        pfnGetPlayerUserId(player: *mut edict_t) -> i32;
        pfnBuildSoundMsg(
            entity: *mut edict_t, channel: i32, sample: *const c_char, volume: f32,
            attenuation: f32, flags: i32, pitch: i32, destination: i32, id: i32, at: *const vec3_t,
            player: *mut edict_t,
        );
        pfnIsDedicatedServer() -> i32;
        pfnCVarGetPointer(name: *const c_char) -> *mut cvar_t;
        pfnGetPlayerWONId(player: *mut edict_t) -> u32;
        pfnInfo_RemoveKey(info: *mut c_char, key: *const c_char);
        pfnGetPhysicsKeyValue(player: *const edict_t, key: *const c_char) -> *const c_char;
        pfnSetPhysicsKeyValue(player: *const edict_t, key: *const c_char, value: *const c_char);
        pfnGetPhysicsInfoString(player: *const edict_t) -> *const c_char;
        pfnPrecacheEvent(kind: i32, path: *const c_char) -> u16;
        pfnPlaybackEvent(
            flags: i32, invoker: *const edict_t, event: u16, delay: f32, origin: *const vec3_t,
            angles: *const vec3_t, f1: f32, f2: f32, i1: i32, i2: i32, b1: i32, b2: i32,
        );
        pfnSetFatPVS(at: *const vec3_t) -> *mut u8;
        pfnSetFatPAS(at: *const vec3_t) -> *mut u8;
        pfnCheckVisibility(entity: *const edict_t, set: *mut u8) -> i32;
        pfnDeltaSetField(fields: *mut c_void, name: *const c_char);
        pfnDeltaUnsetField(fields: *mut c_void, name: *const c_char);
        pfnDeltaAddEncoder(name: *const c_char, encoder: DeltaEncoderFn);
        pfnGetCurrentPlayer() -> i32;
        pfnCanSkipPlayer(player: *const edict_t) -> i32;
        pfnDeltaFindField(fields: *mut c_void, name: *const c_char) -> i32;
        pfnDeltaSetFieldByIndex(fields: *mut c_void, index: i32);
        pfnDeltaUnsetFieldByIndex(fields: *mut c_void, index: i32);
        pfnSetGroupMask(mask: i32, operation: i32);
        pfnCreateInstancedBaseline(class: string_t, baseline: *mut c_void) -> i32;
        pfnCvar_DirectSet(cvar: *mut cvar_t, value: *const c_char);
        pfnForceUnmodified(how: i32, mins: *const vec3_t, maxs: *const vec3_t, path: *const c_char);
        pfnGetPlayerStats(player: *const edict_t, ping: *mut i32, loss: *mut i32);
        pfnAddServerCommand(name: *const c_char, run: ServerCommandFn);
        pfnVoice_GetClientListening(listener: i32, speaker: i32) -> qboolean;
        pfnVoice_SetClientListening(listener: i32, speaker: i32, listens: qboolean) -> qboolean;
        pfnGetPlayerAuthId(player: *mut edict_t) -> *const c_char;
        // The oldest engines end here.
        pfnSequenceGet(file: *const c_char, entry: *const c_char) -> *mut c_void;
        pfnSequencePickSentence(group: *const c_char, method: i32, picked: *mut i32) -> *mut c_void;
        pfnGetFileSize(path: *const c_char) -> i32;
        pfnGetApproxWavePlayLen(path: *const c_char) -> u32;
        pfnIsCareerMatch() -> i32;
        pfnGetLocalizedStringLength(label: *const c_char) -> i32;
        pfnRegisterTutorMessageShown(id: i32);
        pfnGetTimesTutorMessageShown(id: i32) -> i32;
        pfnProcessTutorMessageDecayBuffer(buffer: *mut i32, length: i32);
        pfnConstructTutorMessageDecayBuffer(buffer: *mut i32, length: i32);
        pfnResetTutorMessageDecayData();
        pfnQueryClientCvarValue(player: *const edict_t, name: *const c_char);
        pfnQueryClientCvarValue2(player: *const edict_t, name: *const c_char, request: i32);
        pfnCheckParm(name: *const c_char, next: *mut *mut c_char) -> i32;
        // ReHLDS and Metamod-P end here.
        pfnPEntityOfEntIndexAllEntities(index: i32) -> *mut edict_t;
    }
}
