#!/bin/sh
# Captures the manual's pictures from replays. Run it as `./dev pictures`.
set -e
cd "$(dirname "$0")/../.."

# capture NAME REPLAY LAST_TICK SECONDS FRAMES_A_SECOND WIDTH
capture() {
  build/release/lope run "$2" --headless --ticks "$3" --capture "docs/pictures/$1.gif" \
    --capture-seconds "$4" --capture-fps "$5" --capture-width "$6"
}

still() { capture "$1" "$2" "$3" 1 1 "${4:-480}"; }

game=scripts/lantern/tests/finish.replay
capture lantern $game 4150 4 12 480
still village $game 270
still water $game 2230
still gravity $game 6430
still portal $game 5430
still ending $game 8315
capture ragdoll scripts/templates/first-person/shot.replay 70 1 15 400
capture stairs scripts/templates/platformer/stairs.replay 110 2 10 400
still top-down scripts/templates/top-down/friend.replay 225 400
still split-screen scripts/templates/arena/shove.replay 75 640
