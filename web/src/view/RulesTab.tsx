import { Position } from "ninefold";
import { useState } from "preact/hooks";
import { POINTS } from "../state/round";
import { Board } from "./Board";
import { Button } from "./controls";
import { Status } from "./Stage";
import { sideOf, situation } from "./words";

const EXAMPLE = "d6 b8 e6 e8 f6 h8 f2";

const TIPS = {
  "Think where you send.":
    "Before you mark a cell, look at the board that it points to. A good cell here is a bad move if it lets your opponent win a board there.",
  "Fight for the centre.":
    "The centre board lies on four of the eight lines, a corner on three and an edge on two. Be slow to send your opponent to it.",
  "Free moves are strong,":
    "and more so as boards close. Avoid the cells that point to a closed board, and leave your opponent only such cells.",
  "Sacrifices pay.":
    "Let your opponent have a board that is on none of their lines, if it buys you a better one or a free move.",
  "Double threats win games.":
    "With two boards that would each complete your line, your opponent soon has nowhere safe to send you.",
};

const SIGNS = {
  "Thick yellow frame": "Play here",
  "Dashed frame, “O next”": "Where the cell that you point at sends O. On a touch screen, hold the cell",
  "Giant mark": "A won board",
  "Dimmed, “dead”": "A full board with no line",
  "Green, struck through": "The winning three",
  "Outlined mark": "The last move",
  "Ringed cell": "A hint, or in a review the better move",
  "Dashed blue outline": "The board shows a line of the engine, and not the game",
  "+3 after a move": "Three other moves are its mirror images, and as good",
  "A number on a cell": "The mover's expected score in percent, with a draw as half",
};

const KEYS = {
  Arrows: "Move on the board. In an analysis or a review, step through moves and variations",
  "Enter, Space": "Mark the cell",
  "Tab, Esc": "Enter and leave the board",
  "j, k": "Next and previous move",
  "h, u, g": "Hint, undo, resign",
  "n, p": "New game or next puzzle. In a review, next and previous error",
  b: "In an analysis, play the best move",
  "u, r": "In an analysis, undo and redo an edit. Ctrl+Z and Ctrl+Shift+Z do the same",
};

export function RulesTab() {
  return (
    <div class="sheet">
      <section class="card prose rules">
        <div class="prose">
          <h2>Rules of Ultimate</h2>
          <p>Three marks in a line win a small board. Three won boards in a line win the game. X starts, anywhere.</p>
          <p>
            <b>The cell that you mark sends your opponent to the board in the same place.</b> Mark a top right cell, and
            they must play in the top right board.
          </p>
          <p>
            A board closes when it is won or full. Whoever is sent to a closed board has a free move, in any open one. A
            full board with no line is dead, and counts for nobody.
          </p>
          <p>
            When all nine are closed with no line, the game is a draw or, if you chose “Most boards”, goes to the side
            that has won more.
          </p>
        </div>
        <Sandbox />
      </section>
      <section class="card prose">
        <h2>Strategy</h2>
        {Object.entries(TIPS).map(([lead, text]) => (
          <p key={lead}>
            <b>{lead}</b> {text}
          </p>
        ))}
      </section>
      <section class="card prose">
        <h2>The classic game</h2>
        <p>
          One board, X starts, and three in a line win. A full board is a draw. The computer follows a fixed policy: it
          wins if it can, blocks if it must, and then takes the centre, a corner or an edge.
        </p>
        <p>
          It never looks ahead, so a fork beats it: a move that makes two lines of two at once, of which it can block
          only one. Try opposite corners.
        </p>
      </section>
      <section class="card prose">
        <h2>Points</h2>
        <p>
          Beating the computer at Ultimate earns {POINTS.easy} points at easy, {POINTS.normal} at normal and{" "}
          {POINTS.expert} at expert. A win earns nothing after a hint, an undo or analysis, or if it follows one of your
          earlier wins for more than half of its moves. Everything stays in this browser, and nothing is sent anywhere.
        </p>
      </section>
      <Glossary title="Signs" entries={SIGNS} />
      <Glossary title="Keys" entries={KEYS} />
    </div>
  );
}

function Sandbox() {
  const [position, setPosition] = useState(() => new Position(EXAMPLE));
  const state = position.state();
  return (
    <div class="sandbox">
      <Status side={sideOf(state)}>{situation(state)}</Status>
      <Board state={state} onMove={(move) => setPosition(position.after(move))} />
      <div class="row title">
        <span class="aside">Try it: you play both sides.</span>
        <Button kind="quiet" icon="undo" label="Reset" onClick={() => setPosition(new Position(EXAMPLE))} />
      </div>
    </div>
  );
}

function Glossary({ title, entries }: { title: string; entries: Record<string, string> }) {
  return (
    <section class="card prose">
      <h2>{title}</h2>
      <dl>
        {Object.entries(entries).map(([term, meaning]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
