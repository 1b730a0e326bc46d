# A UGI engine that misbehaves: sh engine.sh MODE NINEFOLD [GAME]. Its good moves are those of NINEFOLD.
mode=$1
ninefold=$2
game=${3:-ultimate}
echo $$ >>pids

answer() {
    printf '%s\ngo depth 1\n' "$position" | "$ninefold" --game "$game" --hash 1 | grep '^bestmove'
}

while read -r command rest; do
    case $command:$mode in
    ugi:stillborn) echo 'cannot load the weights' >&2; exit 1 ;;
    ugi:lurid) printf 'id name \033[2J\noption name \033[2J type combo var \033[2J\noption name C type combo var \033[2J\nugiok\n' ;;
    ugi:*) printf 'id name Scripted 1.0\r\noption name Style type combo default calm var calm var wild\r\nugiok\r\n' ;;
    setoption:fussy) echo 'info string error: no style today' ;;
    isready:*) echo readyok ;;
    uginewgame:one-game) [ -z "$played" ] || exit 0; played=yes ;;
    position:*) position="position $rest" ;;
    go:illegal) echo 'my mistake' >&2; echo 'bestmove z9' ;;
    go:taken) echo "bestmove ${position##* }" ;;
    go:garbage) printf '\377\376\000\nbestmove \377\n' ;;
    go:twice) move=$(answer); printf '%s\n%s\n' "$move" "$move" ;;
    go:twice-late) move=$(answer); echo "$move"; sleep 0.2; echo "$move" ;;
    go:lurid) printf '\033[2J\n' >&2; printf 'info string error: \033[2J\nbestmove \033[2J\n' ;;
    go:crash) echo 'out of cheese' >&2; exit 3 ;;
    go:segfault) kill -s SEGV $$ ;;
    go:half-line) printf 'bestmove '; kill -s SEGV $$ ;;
    go:babble) while :; do echo info; done ;;
    go:mute) exec sleep 600 >&- ;;
    go:orphan) sleep 600 & echo $! >>pids; exit 0 ;;
    go:hang) trap '' TERM INT HUP; sleep 600 & echo $! >>pids; : >hanging; wait ;;
    go:detach)
        timeout 600 sh -c 'echo $$ $PPID | tr " " "\n" >>pids; exec sleep 600' &
        (setsid sleep 600 & echo $! >>pids)
        [ -n "$MARKED" ] || (setsid env -i sleep 600 & echo $! >>pids)
        sleep 0.1; : >hanging; wait ;;
    go:paused) kill -s STOP $PPID; answer; sleep 0.3; kill -s CONT $PPID ;;
    go:slow) sleep 0.3; answer ;;
    go:flood) yes "info string $(printf '%0999d' 0)" ;;
    go:endless-line) cat /dev/zero ;;
    go:stderr-flood) yes 'again and again' >&2 ;;
    go:chatty) yes noise | head -n 100000 >&2; yes info | head -n 1000; answer ;;
    go:*) answer ;;
    quit:stubborn) sleep 600 ;;
    quit:*) exit 0 ;;
    esac
done
