//! The engine's table of functions. The work behind each slot is in `engine`.

use std::ffi::{CString, c_char, c_long, c_void};
use std::ptr;

use glam::Vec3;
use racc_ffi::*;

use super::callbacks::{Address, Out, Unused};
use super::function::Function;
use super::memory::Fenced;
use super::{EngineEdict, Handler, variadic};
use crate::engine::{FakeEngine, Resource, info};
use crate::geometry::{Extents, angles_of, rotation};
use crate::{Arg, BspHull, Flavour, Input, LoggedEvent, LoggedSound, MessageRoute, Setup};

/// Gives a macro the name of each slot that is neither variadic nor null on ReHLDS.
macro_rules! fixed_slots {
    ($each:ident) => {
        $each! {
            pfnPrecacheModel pfnPrecacheSound pfnSetModel pfnModelIndex pfnModelFrames pfnSetSize
            pfnChangeLevel pfnGetSpawnParms pfnSaveSpawnParms pfnVecToYaw pfnVecToAngles
            pfnMoveToOrigin pfnChangeYaw pfnChangePitch pfnFindEntityByString pfnGetEntityIllum
            pfnFindEntityInSphere pfnFindClientInPVS pfnEntitiesInPVS pfnMakeVectors pfnAngleVectors
            pfnCreateEntity pfnRemoveEntity pfnCreateNamedEntity pfnMakeStatic pfnEntIsOnFloor
            pfnDropToFloor pfnWalkMove pfnSetOrigin pfnEmitSound pfnEmitAmbientSound pfnTraceLine
            pfnTraceToss pfnTraceMonsterHull pfnTraceHull pfnTraceModel pfnTraceTexture
            pfnTraceSphere pfnGetAimVector pfnServerCommand pfnServerExecute pfnParticleEffect
            pfnLightStyle pfnDecalIndex pfnPointContents pfnMessageBegin pfnMessageEnd pfnWriteByte
            pfnWriteChar pfnWriteShort pfnWriteLong pfnWriteAngle pfnWriteCoord pfnWriteString
            pfnWriteEntity pfnCVarRegister pfnCVarGetFloat pfnCVarGetString pfnCVarSetFloat
            pfnCVarSetString pfnPvAllocEntPrivateData pfnPvEntPrivateData pfnFreeEntPrivateData
            pfnSzFromIndex pfnAllocString pfnGetVarsOfEnt pfnPEntityOfEntOffset
            pfnEntOffsetOfPEntity pfnIndexOfEdict pfnPEntityOfEntIndex pfnFindEntityByVars
            pfnGetModelPtr pfnRegUserMsg pfnAnimationAutomove pfnGetBonePosition pfnFunctionFromName
            pfnNameForFunction pfnClientPrintf pfnServerPrint pfnCmd_Args pfnCmd_Argv pfnCmd_Argc
            pfnGetAttachment pfnCRC32_Init pfnCRC32_ProcessBuffer pfnCRC32_ProcessByte
            pfnCRC32_Final pfnRandomLong pfnRandomFloat pfnSetView pfnTime pfnCrosshairAngle
            pfnLoadFileForMe pfnFreeFile pfnEndSection pfnCompareFileTime pfnGetGameDir
            pfnCvar_RegisterVariable pfnFadeClientVolume pfnSetClientMaxspeed pfnCreateFakeClient
            pfnRunPlayerMove pfnNumberOfEntities pfnGetInfoKeyBuffer pfnInfoKeyValue pfnSetKeyValue
            pfnSetClientKeyValue pfnIsMapValid pfnStaticDecal pfnPrecacheGeneric pfnGetPlayerUserId
            pfnBuildSoundMsg pfnIsDedicatedServer pfnCVarGetPointer pfnGetPlayerWONId
            pfnInfo_RemoveKey pfnGetPhysicsKeyValue pfnSetPhysicsKeyValue pfnGetPhysicsInfoString
            pfnPrecacheEvent pfnPlaybackEvent pfnSetFatPVS pfnSetFatPAS pfnCheckVisibility
            pfnDeltaSetField pfnDeltaUnsetField pfnDeltaAddEncoder pfnGetCurrentPlayer
            pfnCanSkipPlayer pfnDeltaFindField pfnDeltaSetFieldByIndex pfnDeltaUnsetFieldByIndex
            pfnSetGroupMask pfnCreateInstancedBaseline pfnCvar_DirectSet pfnForceUnmodified
            pfnGetPlayerStats pfnAddServerCommand pfnVoice_GetClientListening
            pfnVoice_SetClientListening pfnGetPlayerAuthId pfnGetFileSize pfnGetApproxWavePlayLen
            pfnIsCareerMatch pfnGetLocalizedStringLength pfnRegisterTutorMessageShown
            pfnGetTimesTutorMessageShown pfnProcessTutorMessageDecayBuffer
            pfnConstructTutorMessageDecayBuffer pfnResetTutorMessageDecayData
            pfnQueryClientCvarValue pfnQueryClientCvarValue2 pfnCheckParm
            pfnPEntityOfEntIndexAllEntities
        }
    };
}
pub(super) use fixed_slots;

pub fn table() -> enginefuncs_t {
    let mut table = enginefuncs_t {
        pfnAlertMessage: Some(variadic::racc_alert),
        pfnClientCommand: Some(variadic::racc_client_command),
        pfnEngineFprintf: Some(variadic::racc_file_print),
        ..enginefuncs_t::ZERO
    };
    macro_rules! left_out {
        ($($slot:ident)*) => {$(
            table.$slot = Some(Function::left_out::<{ slot_index!(enginefuncs_t, $slot) }>());
        )*};
    }
    fixed_slots!(left_out);
    for fill in [
        resources, entities, searches, space, messages, console, clients,
    ] {
        fill(&mut table);
    }
    table
}

/// A table as long as the setup's engine has it, and with its holes.
pub fn fenced(table: &enginefuncs_t, setup: &Setup) -> Fenced {
    let fenced = Fenced::new(table, setup.quirks.engine_slots);
    let slots = fenced.slots().iter().zip(enginefuncs_t::SLOTS);
    slots
        .filter(|(_, name)| setup.quirks.null_slots.contains(name))
        .for_each(|(slot, _)| slot.set(0));
    fenced
}

fn resources(table: &mut enginefuncs_t) {
    callbacks! { table, engine:
        pfnPrecacheModel(path: String) -> i32 { engine.precache(Resource::Model, &path) }
        pfnPrecacheSound(path: String) -> i32 { engine.precache(Resource::Sound, &path) }
        pfnPrecacheGeneric(path: String) -> i32 { engine.precache(Resource::Generic, &path) }
        pfnPrecacheEvent(_kind: i32, path: String) -> u16 { engine.precache(Resource::Event, &path) as u16 }
        pfnModelIndex(path: String) -> i32 { engine.model_index(&path) }
        pfnModelFrames(_model: i32) -> i32 { 1 }
        pfnGetModelPtr(_entity: Unused) -> *mut c_void { ptr::null_mut() }
        pfnDecalIndex(_name: String) -> i32 { -1 }
        pfnLightStyle(_style: i32, _pattern: String) {}
        pfnStaticDecal(_at: Unused, _decal: i32, _entity: i32, _model: i32) {}
        pfnDeltaAddEncoder(_name: String, _encoder: DeltaEncoderFn) {}
        pfnSzFromIndex(string: string_t) -> *const c_char {
            let is_valid = engine.strings.is_valid(string);
            engine.require(is_valid.then_some(()).ok_or("pfnSzFromIndex: not a string of this map"));
            engine.strings.raw(if is_valid { string } else { 0 })
        }
        pfnAllocString(text: CString) -> string_t { engine.pool(&text) }
        pfnLoadFileForMe(path: String, length: Out<i32>) -> *mut u8 {
            let (content, bytes) = engine.folder.lend(&path);
            length.set(bytes);
            content
        }
        pfnFreeFile(content: Address) { engine.require(engine.folder.take_back(content.0)) }
        pfnGetFileSize(path: String) -> i32 { engine.folder.size(&path) }
        pfnGetGameDir(out: Out<c_char>) { out.set_text(engine.folder.path().as_os_str().as_encoded_bytes(), 260) }
        pfnIsMapValid(map: String) -> i32 { engine.folder.map(&map).is_some().into() }
        pfnChangeLevel(map: String, _landmark: Unused) { engine.ask_for_map(&map) }
        pfnRandomLong(low: i32, high: i32) -> i32 { engine.random_int(low, high) }
        pfnRandomFloat(low: f32, high: f32) -> f32 { engine.random_float(low, high) }
        pfnTime() -> f32 { engine.clock.uptime.get() as f32 }
        pfnIsDedicatedServer() -> i32 { (!engine.setup.quirks.listen_server).into() }
        pfnCheckParm(_name: String, next: Out<*mut c_char>) -> i32 {
            next.set(ptr::null_mut::<c_char>());
            0
        }
    }
}

fn entities(table: &mut enginefuncs_t) {
    callbacks! { table, engine:
        pfnCreateEntity() -> *mut edict_t { engine.allocate().raw() }
        pfnCreateNamedEntity(class: string_t) -> *mut edict_t { EngineEdict::raw_or_null(engine.create(class)) }
        pfnRemoveEntity(entity: EngineEdict) { engine.free(entity) }
        pfnMakeStatic(entity: EngineEdict) { engine.free(entity) }
        pfnSetModel(entity: EngineEdict, path: String) { engine.set_model(entity, &path) }
        pfnSetSize(entity: EngineEdict, mins: Vec3, maxs: Vec3) { engine.set_size(entity, Extents::new(mins, maxs)) }
        pfnSetOrigin(entity: EngineEdict, origin: Vec3) {
            entity.set_origin(origin);
            engine.link(entity);
        }
        pfnDropToFloor(entity: EngineEdict) -> i32 { engine.drop_to_floor(entity) }
        pfnEntIsOnFloor(entity: EngineEdict) -> i32 { engine.has_floor(entity).into() }
        pfnPvAllocEntPrivateData(entity: EngineEdict, size: c_long) -> *mut c_void {
            engine.give_private_data(entity, usize::try_from(size).unwrap_or(0))
        }
        pfnPvEntPrivateData(entity: EngineEdict) -> *mut c_void { entity.with(|entity| entity.pvPrivateData) }
        pfnFreeEntPrivateData(entity: EngineEdict) { engine.free_private_data(entity) }
        pfnGetVarsOfEnt(entity: EngineEdict) -> *mut entvars_t { entity.raw_vars() }
        pfnFindEntityByVars(entity: EngineEdict) -> *mut edict_t { entity.raw() }
        pfnPEntityOfEntOffset(bytes: i32) -> *mut edict_t {
            engine.edicts.get(0).raw().wrapping_byte_offset(bytes as isize)
        }
        pfnEntOffsetOfPEntity(entity: EngineEdict) -> i32 { (entity.index * size_of::<edict_t>()) as i32 }
        pfnIndexOfEdict(entity: Option<EngineEdict>) -> i32 { entity.map_or(0, |entity| entity.index as i32) }
        pfnPEntityOfEntIndex(index: i32) -> *mut edict_t {
            // Valve's engine is one short in its count of the players.
            let is_short = engine.setup.flavour == Flavour::GoldSrc;
            EngineEdict::raw_or_null(engine.by_index(index, engine.setup.slots - usize::from(is_short)))
        }
        pfnPEntityOfEntIndexAllEntities(index: i32) -> *mut edict_t {
            EngineEdict::raw_or_null(engine.by_index(index, engine.setup.slots))
        }
        pfnNumberOfEntities() -> i32 { engine.edicts.from(1).count() as i32 }
        pfnGetEntityIllum(_entity: EngineEdict) -> i32 { 0 }
    }
}

/// A search that finds nothing ends at the world.
fn or_world(engine: &FakeEngine, found: Option<EngineEdict>) -> *mut edict_t {
    found.unwrap_or(engine.edicts.get(0)).raw()
}

fn searches(table: &mut enginefuncs_t) {
    callbacks! { table, engine:
        pfnFindEntityByString(after: Option<EngineEdict>, field: String, value: CString) -> *mut edict_t {
            or_world(engine, engine.find_by_string(after, &field, &value))
        }
        pfnFindEntityInSphere(after: Option<EngineEdict>, centre: Vec3, radius: f32) -> *mut edict_t {
            or_world(engine, engine.find_in_sphere(after, centre, radius))
        }
        pfnFindClientInPVS(viewer: EngineEdict) -> *mut edict_t { or_world(engine, engine.player_in_view(viewer)) }
        pfnSetFatPVS(at: Vec3) -> *mut u8 { engine.sets.keep(0, &engine.map().rooms.visible_set(at)) }
        pfnSetFatPAS(at: Vec3) -> *mut u8 { engine.sets.keep(1, &engine.map().rooms.audible_set(at)) }
        pfnCheckVisibility(entity: EngineEdict, set: *mut u8) -> i32 {
            let map = engine.map();
            // SAFETY: a set is one of the engine's, or a copy of one.
            let set = (!set.is_null()).then(|| unsafe { std::slice::from_raw_parts(set, map.rooms.set_bytes()) });
            set.is_none_or(|set| entity.modelindex() != 0 && map.rooms.is_in_set(entity.bounds(), set)).into()
        }
    }
}

fn space(table: &mut enginefuncs_t) {
    callbacks! { table, engine:
        pfnTraceLine(from: Vec3, to: Vec3, flags: i32, skip: Option<EngineEdict>, out: Out<TraceResult>) {
            out.set(engine.trace_line(from, to, flags, skip));
        }
        pfnTraceHull(from: Vec3, to: Vec3, flags: i32, hull: i32, skip: Option<EngineEdict>, out: Out<TraceResult>) {
            out.set(engine.trace_body(BspHull::numbered(hull).bounds(), from, to, flags, skip));
        }
        pfnTraceMonsterHull(
            entity: EngineEdict, from: Vec3, to: Vec3, flags: i32, skip: Option<EngineEdict>, out: Out<TraceResult>
        ) -> i32 {
            let result = engine.trace_body(entity.body(), from, to, flags, skip);
            out.set(result);
            (result.fAllSolid != 0 || result.flFraction != 1.0).into()
        }
        pfnTraceModel(from: Vec3, to: Vec3, hull: i32, entity: EngineEdict, out: Out<TraceResult>) {
            out.set(engine.trace_result(&engine.trace_model(entity, BspHull::numbered(hull), from, to)));
        }
        pfnTraceTexture(entity: Option<EngineEdict>, from: Vec3, to: Vec3) -> *const c_char {
            engine.texture(entity.unwrap_or(engine.edicts.get(0)), from, to)
        }
        pfnPointContents(at: Vec3) -> i32 { engine.contents(at) }
        pfnSetGroupMask(_mask: i32, _operation: i32) {}
        pfnVecToYaw(direction: Vec3) -> f32 { angles_of(direction).y.trunc() }
        pfnVecToAngles(direction: Vec3, angles: Out<vec3_t>) { angles.set(angles_of(direction)) }
        pfnAngleVectors(angles: Vec3, forward: Out<vec3_t>, right: Out<vec3_t>, up: Out<vec3_t>) {
            let axes = rotation(angles);
            forward.set(axes.x_axis);
            right.set(-axes.y_axis);
            up.set(axes.z_axis);
        }
        pfnMakeVectors(angles: Vec3) {
            engine.forbid_in_hook("pfnMakeVectors");
            let axes = rotation(angles);
            engine.globals.with(|globals| {
                [globals.v_forward, globals.v_right, globals.v_up] =
                    [axes.x_axis, -axes.y_axis, axes.z_axis].map(Into::into);
            });
        }
        pfnGetAimVector(_player: Unused, _speed: f32, out: Out<vec3_t>) {
            out.set(engine.globals.with(|globals| globals.v_forward));
        }
    }
}

fn messages(table: &mut enginefuncs_t) {
    callbacks! { table, engine:
        pfnRegUserMsg(name: String, size: i32) -> i32 { engine.register_message(name, size) }
        pfnMessageBegin(dest: i32, id: i32, at: Option<Vec3>, player: Option<EngineEdict>) {
            engine.begin_message(dest, id, at, player);
        }
        pfnMessageEnd() { engine.end_message() }
        pfnWriteByte(value: i32) { engine.write(Arg::Byte(value)) }
        pfnWriteChar(value: i32) { engine.write(Arg::Char(value)) }
        pfnWriteShort(value: i32) { engine.write(Arg::Short(value)) }
        pfnWriteLong(value: i32) { engine.write(Arg::Long(value)) }
        pfnWriteEntity(value: i32) { engine.write(Arg::Entity(value)) }
        pfnWriteAngle(value: f32) { engine.write(Arg::Angle(value)) }
        pfnWriteCoord(value: f32) { engine.write(Arg::Coord(value)) }
        pfnWriteString(value: Option<String>) { engine.write(Arg::Text(value.unwrap_or_default())) }
        pfnParticleEffect(_at: Vec3, _direction: Vec3, _colour: f32, _count: f32) {}
        pfnEmitSound(
            entity: EngineEdict, channel: i32, sample: String, volume: f32, attenuation: f32, flags: i32, pitch: i32
        ) {
            let (ent, origin) = (entity.index, entity.origin() + entity.body().centre());
            engine.play(LoggedSound { route: MessageRoute::Emit, ent, origin, channel, sample, volume, attenuation, flags, pitch });
        }
        pfnEmitAmbientSound(
            entity: Option<EngineEdict>, origin: Vec3, sample: String, volume: f32, attenuation: f32, flags: i32, pitch: i32
        ) {
            let (ent, channel) = (entity.map_or(0, |entity| entity.index), CHAN_STATIC);
            engine.play(LoggedSound { route: MessageRoute::Ambient, ent, origin, channel, sample, volume, attenuation, flags, pitch });
        }
        pfnPlaybackEvent(
            flags: i32, invoker: Option<EngineEdict>, index: u16, delay: f32, origin: Option<Vec3>, angles: Option<Vec3>,
            f1: f32, f2: f32, i1: i32, i2: i32, b1: i32, b2: i32
        ) {
            engine.play_event(LoggedEvent {
                name: engine.event_name(index),
                ent: invoker.map(|invoker| invoker.index),
                flags,
                delay,
                origin: origin.unwrap_or_default(),
                angles: angles.unwrap_or_default(),
                floats: [f1, f2],
                ints: [i1, i2],
                bools: [b1, b2],
            });
        }
    }
}

fn console(table: &mut enginefuncs_t) {
    callbacks! { table, engine:
        pfnServerPrint(text: String) { engine.print(&text) }
        pfnServerCommand(text: String) { engine.server_command(&text) }
        pfnServerExecute() { engine.run_commands() }
        pfnAddServerCommand(name: String, run: ServerCommandFn) { engine.add_command(&name, run.map(Handler), false) }
        pfnCmd_Args() -> *const c_char { engine.console.words().rest() }
        pfnCmd_Argv(index: i32) -> *const c_char { engine.console.words().raw(index) }
        pfnCmd_Argc() -> i32 { engine.console.words().count() }
        pfnCVarRegister(record: *mut cvar_t) {
            // SAFETY: the interface asks for a lasting, writable record of C strings.
            let registered = unsafe { engine.cvars.register(record, false) };
            engine.require(registered.ok_or("pfnCVarRegister: the record is incomplete"));
        }
        pfnCVarGetPointer(name: String) -> *mut cvar_t { engine.cvars.record(&name) }
        pfnCVarGetFloat(name: String) -> f32 { engine.cvars.number(&name) }
        pfnCVarGetString(name: String) -> *const c_char { engine.cvars.raw_text(&name) }
        pfnCVarSetFloat(name: String, value: f32) { engine.cvars.set(&name, &value.to_string()); }
        pfnCVarSetString(name: String, value: String) { engine.cvars.set(&name, &value); }
        pfnCvar_DirectSet(record: *mut cvar_t, value: String) {
            engine.cvars.name_of(record).inspect(|name| _ = engine.cvars.set(name, &value));
        }
    }
    table.pfnCvar_RegisterVariable = table.pfnCVarRegister;
}

fn clients(table: &mut enginefuncs_t) {
    callbacks! { table, engine:
        pfnCreateFakeClient(name: String) -> *mut edict_t { EngineEdict::raw_or_null(engine.create_fake_client(&name)) }
        pfnRunPlayerMove(
            bot: EngineEdict, view: Vec3, forward: f32, side: f32, up: f32, buttons: u16, impulse: u8, msec: u8
        ) {
            let input = Input { pitch: view.x, yaw: view.y, forward, side, up, buttons: buttons.into(), impulse };
            engine.run_bot_move(bot, input, msec);
        }
        pfnGetPlayerUserId(player: EngineEdict) -> i32 {
            // Xash goes on giving the id of a player who has left.
            let is_known = engine.connected(player).is_some()
                || engine.setup.flavour == crate::Flavour::Xash && engine.is_player_slot(player);
            if is_known { engine.client(player).user_id.get() } else { -1 }
        }
        pfnGetPlayerWONId(_player: Unused) -> u32 { u32::MAX }
        pfnGetPlayerAuthId(player: EngineEdict) -> *const c_char { engine.auth_id(player).as_ptr() }
        pfnGetPlayerStats(_player: EngineEdict, ping: Out<i32>, loss: Out<i32>) {
            ping.set(0);
            loss.set(0);
        }
        pfnGetInfoKeyBuffer(player: Option<EngineEdict>) -> *mut c_char { engine.info_of(player).raw() }
        pfnInfoKeyValue(buffer: String, key: String) -> *mut c_char {
            engine.strings.lend(info::value(buffer.as_bytes(), key.as_bytes())).cast_mut()
        }
        pfnSetKeyValue(buffer: Address, key: String, value: String) { engine.set_info(buffer.0, &key, &value) }
        pfnSetClientKeyValue(_index: i32, buffer: Address, key: String, value: String) {
            engine.set_info(buffer.0, &key, &value);
        }
        pfnInfo_RemoveKey(buffer: Address, key: String) { engine.set_info(buffer.0, &key, "") }
        pfnGetPhysicsKeyValue(player: EngineEdict, key: String) -> *const c_char {
            engine.strings.lend(engine.connected(player).map(|client| client.physics.get(&key)).unwrap_or_default())
        }
        pfnSetPhysicsKeyValue(player: EngineEdict, key: String, value: String) {
            engine.connected(player).inspect(|client| _ = client.physics.set(&key, &value));
        }
        pfnGetPhysicsInfoString(player: EngineEdict) -> *const c_char {
            engine.connected(player).map_or(c"".as_ptr(), |client| client.physics.raw())
        }
        pfnSetClientMaxspeed(player: EngineEdict, speed: f32) { player.edit(|vars| vars.maxspeed = speed) }
        pfnClientPrintf(player: Option<EngineEdict>, _place: i32, text: String) { engine.tell("pfnClientPrintf", player, &text) }
        pfnSetView(_player: EngineEdict, _camera: EngineEdict) {}
        pfnCrosshairAngle(_player: EngineEdict, _pitch: f32, _yaw: f32) {}
        pfnCanSkipPlayer(_player: EngineEdict) -> i32 { 0 }
        pfnGetCurrentPlayer() -> i32 { engine.movement.record.with(|record| record.player_index) }
        pfnVoice_GetClientListening(_listener: i32, _speaker: i32) -> qboolean { 1 }
        pfnVoice_SetClientListening(_listener: i32, _speaker: i32, _listens: qboolean) -> qboolean { 1 }
    }
}
