//! Finding the cheapest way over the mesh.
//!
//! There is one A*, [`Search`], and one [`Price`] in seconds for each walk and link. An asker brings
//! a [`SearchFilter`], which adds its own penalties to those prices and rules out what it cannot
//! take. A player's filter is behind [`RouteSearch`]; the atlas has another.

mod beliefs;
mod budget;
mod ends;
mod flood;
mod penalties;
mod planner;
mod price;
mod queue;
mod route_search;
mod search;
mod traveller;

pub use beliefs::{LinkBelief, RouteBeliefs};
pub use budget::SearchBudget;
pub use ends::{RouteEnd, RouteEnds, ends_for};
pub(crate) use flood::Flood;
pub use penalties::Penalties;
pub use planner::Planner;
pub use price::{Price, ROUGH_SECONDS, boarding_seconds};
pub(crate) use queue::Queued;
pub use route_search::{RouteSearch, SearchOutcome};
pub use search::{Reached, Search, SearchFilter};
pub use traveller::{Dangers, Preference, Traveller};
