//! The numbers that shape a bot's behaviour, a file for each layer. `examples/tuning.toml` has
//! their defaults.
//!
//! They are matters of judgement. The game's facts are in `racc_games`, and the limits of a level's
//! senses and hands in `examples/levels.toml`, where no search can reach them.
//!
//! To add one, declare it in its section, give it a value in that file, and run
//! `RACC_BLESS=1 cargo test -p racc-tuning`, which writes its comment there.

#![forbid(unsafe_code)]

pub mod beliefs;
mod file;
pub mod goals;
mod key;
pub mod modes;
pub mod movement;
pub mod squads;
pub mod weapons;

pub use file::{TuningError, rounded};
pub use key::{TuningKey, Unit};

key::sections! {
    targets: beliefs::TargetTuning,
    places: beliefs::PlaceTuning,
    needs: beliefs::NeedTuning,
    odds: beliefs::OddsTuning,
    anticipation: beliefs::AnticipationTuning,
    review: goals::ReviewTuning,
    collect: goals::CollectTuning,
    recharge: goals::RechargeTuning,
    attack: goals::AttackTuning,
    retreat: goals::RetreatTuning,
    shelter: goals::ShelterTuning,
    chase: goals::ChaseTuning,
    ambush: goals::AmbushTuning,
    hunt: goals::HuntTuning,
    wander: goals::WanderTuning,
    footwork: movement::FootworkTuning,
    travel: movement::TravelTuning,
    routes: movement::RouteTuning,
    cover: movement::CoverTuning,
    reflexes: movement::ReflexTuning,
    looking: movement::LookingTuning,
    aim: weapons::AimTuning,
    trigger: weapons::TriggerTuning,
    choice: weapons::ChoiceTuning,
    readiness: weapons::ReadinessTuning,
    throws: weapons::ThrowTuning,
    squad: squads::SquadTuning,
    group: squads::GroupTuning,
    escort: squads::EscortTuning,
    flags: modes::FlagTuning,
    busters: modes::BusterTuning,
    monsters: modes::MonsterTuning,
}
