import type { Game } from "ninefold";
import { played } from "../state/round";
import { isResultWrong } from "../state/study";
import { resultName, rulesName } from "./words";

export function ResultWarning({ game }: { game: Game }) {
  if (!isResultWrong(game)) return null;
  return (
    <p class="error" role="note">
      The stated result is “{resultName(game.result)}”, but under these rules ({rulesName(game.start)}) the moves give “
      {resultName(played(game.start, game.moves).result())}”.
    </p>
  );
}
