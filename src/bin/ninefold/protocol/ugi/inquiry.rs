//! The answers to commands that change nothing.

use std::sync::Arc;

use ninefold::engine::{Network, Options};
use ninefold::game::Position;

use super::command::{Inquiry, Query};
use super::error::Error;
use super::output::Output;
use super::reply::Reply;

/// Answers inquiries without the engine, which a search may be holding.
#[derive(Clone)]
pub struct Responder {
    pub output: Arc<Output>,
    /// The options at the start. A GUI sends the defaults back, so they must not undo the flags.
    defaults: Options,
}

impl Responder {
    pub fn new(output: Arc<Output>, defaults: &Options) -> Self {
        Self { output, defaults: defaults.clone() }
    }

    /// Answers about a position, which is `None` after a refused one.
    pub fn answer(&self, inquiry: &Inquiry, position: Option<&Position>, network: &Network) {
        let send = |reply| self.output.send(reply);
        match (inquiry, position) {
            (Inquiry::Handshake(end), _) => send(Reply::Handshake(&self.defaults, end)),
            (Inquiry::Help, _) => send(Reply::Help),
            (Inquiry::Refused(error), _) => send(Reply::Error(error)),
            (Inquiry::Diagram, Some(position)) => send(Reply::Diagram(position)),
            (Inquiry::Diagram, None) => self.output.send(Reply::Error(&Error::NoPosition("d"))),
            (Inquiry::Query(Err(error)), _) => self.refuse_query(error),
            (Inquiry::Eval, Some(position)) => match network.evaluate(position) {
                Ok(Some(evaluation)) => self.output.send(Reply::Evaluation(&evaluation)),
                Ok(None) => self.refuse_query(&Error::NoEvaluation),
                Err(cause) => self.refuse_query(&Error::Memory(cause)),
            },
            (&Inquiry::Query(Ok(query)), Some(position)) => send(Reply::Answer(query, position)),
            // These two end a harness's game, where an error would leave it playing on.
            (Inquiry::Query(Ok(Query::GameOver)), None) => send(Reply::Response("true")),
            (Inquiry::Query(Ok(Query::Result)), None) => send(Reply::Response("none")),
            (Inquiry::Query(Ok(_)) | Inquiry::Eval, None) => {
                self.refuse_query(&Error::NoPosition("query"));
            }
        }
    }

    fn refuse_query(&self, error: &Error) {
        self.output.send(Reply::Error(error));
        self.output.send(Reply::Response("error"));
    }
}
