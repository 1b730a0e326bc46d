//! A book's bytes. `docs/book.md` gives the format.

use super::error::Cause;
use super::graph::{Edge, Graph, LONGEST_TAIL, MOST_VOTES, Node};
use super::value::Value;
use crate::game::{Game, Move, Position, State, Tiebreak, Ultimate};
use crate::search::Score;

pub const MAGIC: &str = "ninefold-book ";
const FORMAT: &str = "1";
/// In place of a parent's number: a FEN follows.
const NO_PARENT: u32 = u32::MAX;

/// In bytes.
const SHORTEST_RECORD: usize = 12;
const USUAL_EDGE: usize = 6;

/// The bits of a move's flags. The lowest three give the length of its tail.
const VOTES_SHIFT: u8 = 3;
const EXACT: u8 = 1 << 5;
const MATE: u8 = 1 << 6;

pub fn write(graph: &Graph) -> Vec<u8> {
    let Graph { tiebreak, network, search_nodes, batch_start, nodes, .. } = graph;
    let len = nodes.len();
    let header =
        format!("{MAGIC}{FORMAT} {tiebreak} {network} {search_nodes} {len} {batch_start}\n");
    let mut bytes = header.into_bytes();
    for Node { state, parent, depth, edges, .. } in nodes {
        if let Some((parent, mv)) = *parent {
            bytes.extend((parent as u32).to_le_bytes());
            bytes.push(mv.index() as u8);
        } else {
            bytes.extend(NO_PARENT.to_le_bytes());
            bytes.extend(format!("{}\n", Position::of(state)).bytes());
        }
        bytes.extend([*depth, edges.len() as u8]);
        graph.edges[edges.clone()].iter().for_each(|edge| write_edge(&mut bytes, edge));
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn write_edge(bytes: &mut Vec<u8>, Edge { mv, value, votes, tail }: &Edge) {
    let (kind, number) = match value.score {
        Score::Centipawns(number) => (if value.is_exact { EXACT } else { 0 }, number),
        Score::Mate(number) => (EXACT | MATE, number),
    };
    bytes.extend([mv.index() as u8, kind | votes << VOTES_SHIFT | tail.len() as u8]);
    bytes.extend((number as i16).to_le_bytes());
    bytes.push(value.draw);
    bytes.extend(tail.iter().map(|mv| mv.index() as u8));
}

pub fn read(bytes: &[u8]) -> Result<Graph, Cause> {
    let mut reader = Reader(bytes.strip_prefix(MAGIC.as_bytes()).ok_or(Cause::Foreign)?);
    let header = reader.line().ok_or(Cause::Header)?;
    let (format, header) = header.split_once(' ').unwrap_or((header, ""));
    if format != FORMAT {
        return Err(Cause::Format(format.into()));
    }
    let (mut graph, len) = parse_header(header).ok_or(Cause::Header)?;
    let (records, checksum) = reader.0.split_last_chunk().ok_or(Cause::Checksum)?;
    if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
        return Err(Cause::Checksum);
    }
    graph.reserve(len.min(records.len() / SHORTEST_RECORD), records.len() / USUAL_EDGE);
    let (mut reader, mut edges) = (Reader(records), Vec::new());
    for number in 1..=len {
        reader.node(&mut graph, &mut edges).ok_or(Cause::Record(number))?;
    }
    if reader.0.is_empty() { Ok(graph) } else { Err(Cause::Header) }
}

/// `TIEBREAK NETWORK NODES POSITIONS BATCH`
fn parse_header(text: &str) -> Option<(Graph, usize)> {
    let [tiebreak, network, nodes, len, batch] = text.split(' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    let mut graph = Graph::new(tiebreak.parse().ok()?, network.into(), nodes.parse().ok()?);
    let is_id = network.bytes().all(|byte| byte.is_ascii_hexdigit());
    let len = len.parse().ok().filter(|_| is_id)?;
    graph.batch_start = batch.parse().ok().filter(|&start| start <= len)?;
    Some((graph, len))
}

/// The bytes that are left. Each method gives `None` if they are not valid.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn node(&mut self, graph: &mut Graph, edges: &mut Vec<Edge>) -> Option<()> {
        let (state, parent) = match u32::from_le_bytes(self.take()?) {
            NO_PARENT => (self.fen(graph.tiebreak)?, None),
            parent => {
                let before = &graph.nodes.get(parent as usize)?.state;
                let mv = self.legal_move(before)?;
                (before.after(mv), Some((parent as usize, mv)))
            }
        };
        let [depth, count] = self.take()?;
        edges.clear();
        for _ in 0..count {
            edges.push(self.edge(&state)?);
        }
        graph.push(state, parent, depth, edges)
    }

    fn edge(&mut self, state: &Ultimate) -> Option<Edge> {
        let mv = self.legal_move(state)?;
        let [flags, low, high, draw] = self.take()?;
        let number = i16::from_le_bytes([low, high]).into();
        let score = if flags & MATE == 0 { Score::Centipawns(number) } else { Score::Mate(number) };
        let tail = (0..usize::from(flags) & LONGEST_TAIL).map(|_| self.any_move());
        Some(Edge {
            mv,
            value: Value { score, draw, is_exact: flags & EXACT != 0 },
            votes: flags >> VOTES_SHIFT & MOST_VOTES,
            tail: tail.collect::<Option<_>>()?,
        })
    }

    fn legal_move(&mut self, state: &Ultimate) -> Option<Move> {
        self.any_move().filter(|&mv| state.is_legal(mv))
    }

    fn any_move(&mut self) -> Option<Move> {
        let [index] = self.take()?;
        Move::from_index(index.into())
    }

    fn fen(&mut self, tiebreak: Tiebreak) -> Option<Ultimate> {
        match self.line()?.parse::<Position>().ok()?.state() {
            State::Ultimate(state) => Some(state.with_tiebreak(tiebreak)),
            State::Classic(_) => None,
        }
    }

    fn line(&mut self) -> Option<&'a str> {
        let (line, rest) = self.0.split_at(self.0.iter().position(|&byte| byte == b'\n')?);
        self.0 = &rest[1..];
        str::from_utf8(line).ok()
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*bytes)
    }
}
