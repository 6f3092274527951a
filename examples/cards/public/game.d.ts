// Written by `orrery schema`. Change the game, and not this file.

/** An entity's id, such as "12v3". It is null if there is none, or the entity is out of view. */
export type Entity = string | null;

/** Names a model, a material or a texture by its content. */
export interface AssetId {
  value: bigint;
}

export interface Children {
  /** list of entity, default [] */
  entities: Entity[];
}

/** With no seen_by, it never leaves the server. */
export interface Deck {
  /** list of text, default [] */
  cards: string[];
}

export interface Hand {
  /** list of text, default [] */
  cards: string[];
}

/** Whose Standing this is. */
export interface Holder {
  /** text, default "" */
  id: string;
}

/** A player's input changed nothing. */
export interface InputRefused {
  /** text, default "" */
  player: string;
  /** u64, default 0 */
  number: bigint;
  /** text, default "" */
  reason: string;
}

export interface Leave {
  [field: string]: never;
}

export interface Match {
  /** MatchPhase, default "waiting" */
  phase: MatchPhase;
  /** It lies face up under the deck, and is drawn last. (text, default "") */
  trump: string;
  /** u8, default 0 */
  in_deck: number;
  /** Nobody while a full trick is shown. (entity, default null) */
  turn: Entity;
  /** Whose card is the best of this trick so far. (entity, default null) */
  taker: Entity;
  /** The tick at which the turn or the showing ends. (u32, default 0) */
  due: number;
}

/** Gives an entity, and all under it, to a player. */
export interface OwnedBy {
  /** entity, default null */
  player: Entity;
}

export interface Parameters {
  /** After this long, a player's first card is played. (f32, at least 1, default 45.0) */
  turn_seconds: number;
  /** For how long a full trick lies on the table. (f32, at least 0, default 1.5) */
  show_seconds: number;
}

export interface Parent {
  /** entity, default null */
  entity: Entity;
}

export interface Play {
  /** u8, 1 to 3, default 1 */
  place: number;
}

/** What all see of a player who came through a server. */
export interface PlayerBadge {
  /** text, default "" */
  name: string;
  /** bool, default false */
  is_away: boolean;
}

/** On the entity that stands for a player. */
export interface PlayerSeat {
  /** text, default "" */
  id: string;
  /** text, default "" */
  name: string;
  /** u64, default 0 */
  last_input: bigint;
  /** u64, default 0 */
  seen_tick: bigint;
  /** bool, default false */
  is_remote: boolean;
}

export interface Record {
  /** u32, default 0 */
  wins: number;
  /** u32, default 0 */
  matches: number;
}

export interface Seek {
  /** bool, default false */
  is_on: boolean;
}

export interface Seeking {
  [field: string]: never;
}

export interface Side {
  /** u8, default 0 */
  held: number;
  /** text, default "" */
  played: string;
  /** u8, default 0 */
  points: number;
  /** SideResult, default "open" */
  result: SideResult;
}

export interface Standing {
  /** text, default "" */
  name: string;
  /** u32, default 0 */
  wins: number;
}

export interface Won {
  /** text, default "" */
  id: string;
  /** text, default "" */
  name: string;
  /** u32, default 0 */
  wins: number;
}

export type MatchPhase = "waiting" | "playing" | "over";

export type SideResult = "open" | "won" | "lost" | "drawn";

/** What players get and send, for `new Client<Game>(url)`. */
export interface Game {
  components: {
    Hand: Hand;
    PlayerBadge: PlayerBadge;
    Record: Record;
    Seeking: Seeking;
    Side: Side;
    Standing: Standing;
  };
  resources: {
    Match: Match;
  };
  events: {
    InputRefused: InputRefused;
  };
  inputs: {
    Leave: Leave;
    Play: Play;
    Seek: Seek;
  };
}
