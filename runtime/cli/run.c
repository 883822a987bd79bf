#include "cli/cli.h"

#include "os/signals.h"
#include "os/system.h"
#include "platform/play.h"
#include "tools/capture.h"
#include "tools/studio.h"

#include <inttypes.h>

static const char HELP[] =
    "lope run GAME [OPTIONS] [-- ARGS...]\n"
    "\n"
    "GAME is a folder or zip with a main.lua, a .lua file, a level file to walk, or a replay.\n"
    "\n"
    "  --headless          no window and no sound; as fast as it can\n"
    "  --ticks N           stop after tick N\n"
    "  --seed N            for math.random (default 0)\n"
    "  --fps N             frames a second; on a simulated clock when headless\n"
    "  --hash              end the output with the hash of the game's state\n"
    "  --mod PATH          add a mod, from a folder or zip; may be given many times\n"
    "  --character FILE    with a level file: the .glb or .gltf model to walk it as\n"
    "  --time-limit N      milliseconds of work after which a tick is stuck (default 4000)\n"
    "  --threads N         for a large game (default: one for each core, up to 8); no result "
    "changes\n"
    "  --record FILE       write a replay\n"
    "  --replay FILE       take the input from a replay, and stop at its end\n"
    "  --screenshot F.png  save the last frame\n"
    "  --capture F.gif     save the end of the run as a looping picture\n"
    "  --capture-seconds N (30), --capture-width N (480), --capture-fps N (20)\n"
    "  --paused            open the window with the timeline showing\n"
    "  --player N          show that player's view; Tab changes it in a replay\n"
    "  -- ARGS...          for lope.args\n"
    "\n"
    "  --host [ADDRESS:]PORT  start a match; headless, it is a dedicated server\n"
    "  --join ADDRESS:PORT    join one, with the same game and mods; a name will do, or [IPV6]\n"
    "  --password TEXT        which the host asks for\n"
    "  --trust                no cheat protection: input two seconds late still counts\n"
    "  --wait-for N           hold the first tick until there are N players\n"
    "  --loss PERCENT, --delay MS, --jitter MS   make the line worse, each way\n"
    "\n"
    "In a window: F1 console, F2 pause and rewind, F3 tuning and overlays, F5 start over.\n"
    "A packed game has those only if it was packed with --tools.\n"
    "\n"
    "  lope run castle.glb --character knight.glb\n"
    "  lope run my-game --record bug.replay\n"
    "  lope run my-game --host 0.0.0.0:7777\n"
    "  lope run bug.replay --headless --screenshot bug.png\n";

#define UNSET INT64_MIN

typedef struct {
  bool headless, hash, paused, trust;
  int64_t ticks, seed, fps, time_limit, capture_width, capture_fps, capture_seconds, player,
      wait_for, loss, delay, jitter, threads;
  Repeats mods;
  const char *game, *record, *replay, *screenshot, *capture, *host, *join, *password, *character;
} Request;

static PlayOptions begin_playing(const Request *request, lope_game *game, Session *session) {
  os_catch_interruptions();
  return (PlayOptions){.fps = (int)request->fps,
                       .screenshot = request->screenshot,
                       .player = (int)request->player,
                       .game = game,
                       .session = session,
                       .unattended =
                           request->ticks != UNSET || request->screenshot || request->capture};
}

/// Attaches the tools that the request calls for, and plays to the end.
static bool play(const Request *request, Run *run, PlayOptions how, Error *error) {
  Studio studio;
  Capture capture = {.width = (int)request->capture_width,
                     .fps = (int)request->capture_fps,
                     .seconds = (int)request->capture_seconds};
  bool is_release = packed_game() && !run->game->packing.keeps_tools;
  bool has_studio = !request->headless && !is_release;
  if (is_release && request->paused)
    return error_set(error, "--paused needs the tools, and this game was packed without --tools");
  if (has_studio)
    how.tools = studio_hooks(&studio, request->paused ? STUDIO_IS_PAUSED : STUDIO_PLAYS);
  if (request->capture) how.recorder = capture_hooks(&capture);
  bool played =
      request->headless ? play_headless(run, &how, error) : play_in_window(run, &how, error);
  bool captured = capture_finish(&capture, request->capture, error);
  return played && captured;
}

static void print_hash(Hash hash) { printf("hash %016" PRIx64 "\n", hash); }

static int play_alone(const Request *request, const lope_options *options) {
  lope_error refusal;
  lope_game *game = lope_open(options, &refusal);
  if (!game) return complain("%s", refusal.text);
  Error error;
  if (game->run.status == STATUS_UNUSABLE && !request->headless && request->ticks == UNSET)
    os_show_error(game->run.game->title, text_string(&game->run.report), NULL); // it gets no window
  PlayOptions how = begin_playing(request, game, NULL);
  bool played = play(request, &game->run, how, &error);
  int status = lope_finish(game);
  play_print(&game->run);
  if (game->is_ruined) status = complain("%s", lope_get_error(game));
  else if (!played) status = complain("%s", error.text);
  else if (request->hash && !lope_get_failure(game)) print_hash(lope_get_hash(game));
  lope_close(game);
  return status;
}

static int play_session(const Request *request, Session *session) {
  Match *match = &session->match;
  Run *run = &match->run;
  Error error;
  PlayOptions how = begin_playing(request, NULL, session);
  while (!run->game && match->phase != MATCH_OVER) {
    play_match(&how);
    session_wait(session);
  }
  if (!run->game) return match_finish(match);
  bool played = play(request, run, how, &error);
  int status = match_finish(match);
  play_print(run);
  if (!played) return complain("%s", error.text);
  if (request->hash && status != STATUS_UNUSABLE && run->game->status == STATUS_OK)
    print_hash(game_hash(run->game));
  return status;
}

static int play_together(const Request *request, const lope_options *options) {
  SessionOptions how = {{.is_host = request->host,
                         .trusts = request->trust,
                         .seats = request->join || !request->headless || request->replay,
                         .waits_for = (int)request->wait_for},
                        request->host ? request->host : request->join,
                        request->password,
                        {.loss = (double)request->loss / 100,
                         .delay = (double)request->delay / 1000,
                         .jitter = (double)request->jitter / 1000}};
  Session *session = memory_new(1, sizeof *session);
  Error error;
  Launch launch = {0};
  int status;
  if (launch_prepare(&launch, options, &error) &&
      session_open(session, &how, &launch.options, &error)) {
    status = play_session(request, session);
    session_close(session);
  } else {
    status = complain("%s", error.text);
  }
  launch_free(&launch);
  free(session);
  return status;
}

static const char *contradiction(const Request *request) {
  if (request->host && request->join) return "give either --host or --join";
  if (!request->host && (request->trust || request->wait_for))
    return "--trust and --wait-for go with --host";
  if (request->host || request->join) return request->paused ? "a match cannot be --paused" : NULL;
  return request->password || request->loss || request->delay || request->jitter
             ? "--password, --loss, --delay and --jitter go with --host or --join"
             : NULL;
}

static int start(const Request *request, const CommandLine *line) {
  if (contradiction(request)) return complain("%s", contradiction(request));
  lope_options options = {.game = request->game,
                          .replay = request->replay,
                          .record = request->record,
                          .args = (const char *const *)line->passed_on,
                          .mods = request->mods.values,
                          .seed = request->seed == UNSET ? NULL : &request->seed,
                          .last_tick = request->ticks == UNSET ? NULL : &request->ticks,
                          .time_limit = (double)request->time_limit / 1000,
                          .keeps_saves = !request->replay,
                          .on_progress = show_progress,
                          .character = request->character,
                          .threads = (int)request->threads};
  bool is_match = request->host || request->join;
  int status = is_match ? play_together(request, &options) : play_alone(request, &options);
  return status_after_interruption(status);
}

int command_run(int count, char **words) {
  Request request = {.ticks = UNSET,
                     .seed = UNSET,
                     .capture_width = 480,
                     .capture_fps = 20,
                     .capture_seconds = MAX_GIF_SECONDS,
                     .threads = workers_usual_count()};
  const Option options[] = {
      {"--headless", .flag = &request.headless},
      {"--ticks", .number = &request.ticks, 0, MAX_REPLAY_TICK},
      {"--seed", .number = &request.seed, -INT64_MAX, INT64_MAX},
      {"--fps", .number = &request.fps, 1, 10000},
      {"--hash", .flag = &request.hash},
      {"--mod", .repeats = &request.mods},
      {"--character", .text = &request.character},
      {"--time-limit", .number = &request.time_limit, 10, INT32_MAX},
      {"--threads", .number = &request.threads, 1, MAX_THREADS},
      {"--record", .text = &request.record, .writes = OUTPUT_RECORDING},
      {"--replay", .text = &request.replay},
      {"--screenshot", .text = &request.screenshot, .writes = OUTPUT_SCREENSHOT},
      {"--capture", .text = &request.capture, .writes = OUTPUT_CAPTURE},
      {"--capture-width", .number = &request.capture_width, 16, 2048},
      {"--capture-fps", .number = &request.capture_fps, 1, 50},
      {"--capture-seconds", .number = &request.capture_seconds, 1, MAX_GIF_SECONDS},
      {"--paused", .flag = &request.paused},
      {"--player", .number = &request.player, 1, MAX_PLAYERS},
      {"--host", .text = &request.host},
      {"--join", .text = &request.join},
      {"--password", .text = &request.password, .is_no_path = true},
      {"--trust", .flag = &request.trust},
      {"--wait-for", .number = &request.wait_for, 1, MAX_PLAYERS},
      {"--loss", .number = &request.loss, 0, 100},
      {"--delay", .number = &request.delay, 0, 1000},
      {"--jitter", .number = &request.jitter, 0, 1000},
      {0}};
  for (int i = 0; i < count; i++)
    if (text_find(words[i], (const char *[]){"--headless", "--ticks", "--screenshot", "--capture",
                                             NULL}) >= 0)
      expect_nobody();
  CommandLine line = {.name = "run", .help = HELP, .options = options};
  if (!command_line_read(&line, count, words)) return line.status;
  if (line.operand_count > 1)
    return complain("run takes one game; put '%s' after -- to pass it to the game",
                    line.operands[1]);
  const char *operand = line.operand_count ? line.operands[0] : NULL;
  if (operand && !request.replay && text_ends_with(operand, ".replay")) request.replay = operand;
  else request.game = operand;
  if (!request.game) request.game = packed_game();
  return start(&request, &line);
}
