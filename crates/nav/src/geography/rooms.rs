//! Groups the posts into rooms and halls, and finds the doorways between them.

use glam::{Vec2, Vec3};
use racc_map::LineOfSight;

use super::{Geography, PostId};

/// Between walls closer together than this is a hall or a doorway.
const NARROW: f32 = 176.0;
/// A yard that is larger is thought of as several rooms.
const LARGEST_RADIUS: f32 = 720.0;
const STOREY: f32 = 100.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoomId(u16);

impl RoomId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

pub struct Room {
    pub is_hall: bool,
    /// The first sees the most.
    pub posts: Vec<PostId>,
    /// The ways in.
    pub doorways: Vec<Doorway>,
    /// Corners that see into the room, and are hard to see from outside it.
    pub hiding_places: Vec<Vec3>,
}

#[derive(Clone, Copy, Debug)]
pub struct Doorway {
    pub at: Vec3,
    pub outside: PostId,
    pub inside: PostId,
}

/// A post that is a room by itself is an alcove, a threshold or a bend of one that is next to it.
fn absorb_lone_posts(geography: &Geography, rooms: &mut Vec<Room>, homes: &mut [Option<RoomId>]) {
    for index in (0..rooms.len()).rev() {
        let &[lone] = &rooms[index].posts[..] else {
            continue;
        };
        let walks = geography
            .post(lone)
            .steps
            .iter()
            .filter(|step| step.is_walk && geography.sees(lone, step.to));
        let beside = walks.filter_map(|step| homes[step.to.index()]);
        if let Some(home) = beside.max_by_key(|home| {
            (
                rooms[home.index()].is_hall == rooms[index].is_hall,
                rooms[home.index()].posts.len(),
            )
        }) {
            rooms[index].posts.clear();
            rooms[home.index()].posts.push(lone);
            homes[lone.index()] = Some(home);
        }
    }
    rooms.retain(|room| !room.posts.is_empty());
    for (room, id) in rooms.iter().zip(0..) {
        room.posts
            .iter()
            .for_each(|post| homes[post.index()] = Some(RoomId(id)));
    }
}

pub fn divide(geography: &mut Geography) {
    let is_narrow = |feet: Vec3| {
        let free = free_around(&geography.walls, feet, NARROW);
        // In a corner one diagonal is short, and so a passage takes two chords or a square one.
        let short = |axis: usize| free[axis] + free[axis + 4] < NARROW;
        short(0)
            || short(2)
            || (short(1) || short(3)) && free.iter().filter(|&&free| free < NARROW).count() >= 6
    };
    let narrow: Vec<bool> = geography
        .posts
        .iter()
        .map(|post| is_narrow(post.at))
        .collect();
    let mut seeds: Vec<PostId> = geography.ids().collect();
    seeds.sort_by_cached_key(|&seed| {
        let is_near = |other: &PostId| {
            geography.post(*other).at.distance(geography.post(seed).at) < LARGEST_RADIUS
        };
        std::cmp::Reverse(geography.in_sight(seed).filter(is_near).count())
    });
    let (mut rooms, mut homes) = (Vec::new(), vec![None; seeds.len()]);
    for seed in seeds {
        if homes[seed.index()].is_some() {
            continue;
        }
        let (home, is_hall, middle) = (
            RoomId(rooms.len() as u16),
            narrow[seed.index()],
            geography.post(seed).at,
        );
        let (mut posts, mut next) = (vec![seed], 0);
        homes[seed.index()] = Some(home);
        while let Some(&post) = posts.get(next) {
            for step in geography
                .post(post)
                .steps
                .iter()
                .filter(|step| step.is_walk)
            {
                let at = geography.post(step.to).at;
                if homes[step.to.index()].is_none()
                    && narrow[step.to.index()] == is_hall
                    && geography.sees(seed, step.to)
                    && at.distance(middle) < LARGEST_RADIUS
                    && (at.z - middle.z).abs() < STOREY
                    && (is_hall || !is_narrow(step.via))
                {
                    homes[step.to.index()] = Some(home);
                    posts.push(step.to);
                }
            }
            next += 1;
        }
        rooms.push(Room {
            is_hall,
            posts,
            doorways: Vec::new(),
            hiding_places: Vec::new(),
        });
    }
    absorb_lone_posts(geography, &mut rooms, &mut homes);
    for (post, home) in geography.posts.iter_mut().zip(homes) {
        post.room = home.unwrap_or_default();
    }
    for outside in geography.ids() {
        let post = geography.post(outside);
        for step in post
            .steps
            .iter()
            .filter(|step| geography.post(step.to).room != post.room)
        {
            let doorways = &mut rooms[geography.post(step.to).room.index()].doorways;
            if doorways
                .iter()
                .all(|known| known.at.distance(step.via) > NARROW)
            {
                doorways.push(Doorway {
                    at: step.via,
                    outside,
                    inside: step.to,
                });
            }
        }
    }
    geography.rooms = rooms;
}

/// The free distance in each of eight directions, at the height of the waist.
pub(super) fn free_around(walls: &impl LineOfSight, feet: Vec3, farthest: f32) -> [f32; 8] {
    let waist = feet + Vec3::Z * 34.0;
    std::array::from_fn(|eighth| {
        let way = Vec2::from_angle(eighth as f32 * std::f32::consts::FRAC_PI_4) * farthest;
        walls.reach(waist, waist + way.extend(0.0)) * farthest
    })
}
