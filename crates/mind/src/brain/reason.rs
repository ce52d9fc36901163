//! The reasons that a bot can have for a task, each with its words in `racc why`.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! reasons {
    ($($reason:ident => $words:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Reason {
            $($reason,)*
        }

        impl fmt::Display for Reason {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(match self {
                    $(Reason::$reason => $words,)*
                })
            }
        }
    };
}

reasons! {
    JustAppeared => "it has just appeared",
    Dead => "it is dead, and will press a key to come back",
    Ordered => "it has an order",
    NeededForTheWay => "the way takes it",
    QuickerWithLongJump => "it will be quicker with a long jump",
    Idle => "it has nothing better to do",
    Unexplored => "it has not seen what is there",
    BodyHere => "there is a body here",
    NeedsWeapon => "it needs the weapon",
    NeedsAmmunition => "it needs the ammunition",
    NeedsHealth => "it is hurt",
    NeedsArmour => "it needs armour",
    NeedsItem => "it needs the item",
    Dropped => "somebody has dropped it",
    DueBack => "it is due back",
    NotBackYet => "it is not back yet",
    EnemyWantsIt => "an enemy wants it, and the bot can be there first",
    OnTheWay => "it is on the way",
    AtCharger => "it is at the charger",
    EnemyInRange => "an enemy is in range",
    MustReload => "it has to reload or charge",
    ReloadsInCover => "it reloads out of his sight",
    HurtNearExit => "it is hurt, and an exit is near",
    OutgunnedNearExit => "it is outgunned, and an exit is near",
    HitUnseen => "it has been hit by someone whom it does not see",
    Alarm => "it has heard the alarm that a strike follows",
    SawEnemy => "it saw an enemy there",
    HeardSteps => "it heard someone there",
    HeardShots => "it heard shots there",
    HitFromThere => "it was hit from there",
    TeammateSawEnemy => "a teammate saw an enemy there",
    MayBeUnheard => "he may not have heard it",
    TrailStarts => "the trail starts there",
    EnemyWentOn => "he has gone on",
    MustBeQuiet => "it must not be heard",
    AheadOfEnemy => "it can get ahead of a lost enemy",
    EnemyExpected => "an enemy is expected at the doorway",
    BodyAsBait => "someone will come to the body",
    ManyPass => "many pass through this room",
    VictimMayRespawn => "its victim may come back there",
    BusyRoom => "enemies are often in that room",
    InPlace => "it is in place",
    NotThereYet => "it is not there yet",
    Exposed => "it is exposed on its way",
    ToldToHold => "it was told to hold there",
    ToldToGo => "it was told to go there",
    ToldToFollow => "it was told to follow",
    IsFollowed => "a teammate has been following it",
    CalledForHelp => "a teammate has called for help",
    CoversTeammate => "it covers a teammate",
    JoinsFight => "a teammate is in a fight there",
    LeadsGroup => "it leads its group there",
    KeepsWithGroup => "it keeps with its group",
    Flanks => "it comes at the target from another side",
    EnemyFlagIsThere => "the enemy's flag is there",
    BringsFlagHome => "it brings the enemy's flag home",
    BothFlagsAreOut => "it cannot score until its own flag is back",
    OwnFlagLiesThere => "its own flag lies there",
    HeadsOffCarrier => "an enemy has its flag, and should be there",
    TeammateHasFlag => "a teammate has the enemy's flag",
    GuardsFlag => "it guards its flag",
    GunMakesBuster => "the gun there would make it the Buster",
    BusterWasThere => "the Buster was there",
    KeepsOutOfReach => "it can shoot the monster from beyond its reach",
    MonsterIsTooStrong => "the monster is too strong",
}

impl Reason {
    pub fn is_order(self) -> bool {
        matches!(
            self,
            Reason::ToldToHold | Reason::ToldToGo | Reason::ToldToFollow
        )
    }
}
