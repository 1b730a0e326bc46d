import type { FunctionComponent } from "preact";
import { useEffect } from "preact/hooks";
import { type Page, TABS, type Tab } from "../state/page";
import { AnalyseTab } from "./AnalyseTab";
import { Button } from "./controls";
import { GamesTab } from "./GamesTab";
import { Icon } from "./Icon";
import { PlayTab } from "./PlayTab";
import { PuzzlesTab } from "./PuzzlesTab";
import { ReviewTab } from "./ReviewTab";
import { RulesTab } from "./RulesTab";
import { capital } from "./words";

const VIEWS: Record<Tab, FunctionComponent<{ page: Page }>> = {
  play: PlayTab,
  analyse: AnalyseTab,
  review: ReviewTab,
  puzzles: PuzzlesTab,
  games: GamesTab,
  rules: RulesTab,
};

export function App({ page }: { page: Page }) {
  const tab = page.tab.value;
  const View = VIEWS[tab];
  useEffect(() => {
    document.title = `${capital(tab)} · ninefold`;
  }, [tab]);
  // On a phone, a link that is opened far down the page would leave the board out of sight.
  useEffect(() => {
    scrollTo(0, 0);
  }, [page.visits.value]);
  return (
    <>
      <Header page={page} />
      <main>
        <h1 class="unseen">{capital(tab)}</h1>
        <Messages page={page} />
        <View page={page} />
      </main>
    </>
  );
}

function Header({ page }: { page: Page }) {
  const { library } = page;
  const [{ theme }, profile] = [library.settings.value, page.play.profile.value];
  const switchTheme = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const other = (theme ?? system) === "dark" ? "light" : "dark";
    library.configure({ theme: other === system ? undefined : other });
  };
  return (
    <header class="row">
      <span class="row brand">
        <img src="icon.svg" alt="" width="26" height="26" />
        ninefold
      </span>
      <nav aria-label="Sections">
        {TABS.map((tab) => (
          <a key={tab} href={page.linkTo(tab)} aria-current={tab === page.tab.value ? "page" : undefined}>
            <Icon name={tab} />
            {capital(tab)}
          </a>
        ))}
      </nav>
      <a class="account" href={page.linkTo("games")}>
        <bdi>{profile}</bdi> <b>{library.pointsOf(profile)} pts</b>
      </a>
      <Button kind="bare" icon="theme" label="Switch between light and dark" onClick={switchTheme} />
    </header>
  );
}

function Messages({ page: { notices, thinker } }: { page: Page }) {
  const failure = thinker.failure.value;
  return (
    <div class="notices" role="alert">
      {failure && (
        <p class="row">
          <span>The engine is not running ({failure}).</span>
          <Button label="Start it again" onClick={() => thinker.restart()} />
        </p>
      )}
      {notices.list.value.map((text) => {
        const action = notices.actionOf(text);
        return (
          <p key={text} class="row">
            <span>{text}</span>
            {action && <Button label={action.label} onClick={() => notices.actionOf(text)?.run()} />}
            <Button kind="bare" icon="close" label="Dismiss" onClick={() => notices.dismiss(text)} />
          </p>
        );
      })}
    </div>
  );
}
