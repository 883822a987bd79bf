#include "scene/chain.h"

#include "physics/query.h"

#include <string.h>

typedef struct {
  Chain *chain;
  const ChainCalls *calls;
  Reading reading;
} Delivery;

static HeldControl *held_of(const Delivery *delivery) {
  return input_held(delivery->chain->input, delivery->reading.event.player,
                    delivery->reading.control);
}

static bool has_heard(const HeldControl *held, const Listener *listener) {
  FOR_EACH (known, &held->listeners)
    if (known->stage == listener->stage && handle_equal(known->node, listener->node)) return true;
  return false;
}

static void notify(const Delivery *delivery, Listener listener, bool heard_before) {
  if (delivery->reading.begins) {
    HeldControl *held = held_of(delivery);
    if (!heard_before || !has_heard(held, &listener))
      ARENA_PUSH(delivery->chain->input->arena, &held->listeners, listener);
  }
  delivery->calls->deliver(delivery->calls->context, &listener);
}

static bool is_awake(const Node *node) { return node && node->in_tree && !node->paused; }

static void run_stage(const Delivery *delivery, Role role, bool heard_before) {
  Chain *chain = delivery->chain;
  const HandleList *list = scene_list(chain->scene, role);
  for (size_t i = list->count; i > 0 && !chain->handled; i--) {
    const Node *node = scene_node(chain->scene, list->items[i - 1]);
    if (is_awake(node) && node_hears(node, delivery->reading.event.player))
      notify(delivery, (Listener){.node = node->handle, .stage = role}, heard_before);
  }
}

/// A click on a level's wall goes to the nearest node above it that wants clicks.
static const Node *picker_of(const Scene *scene, const Body *body) {
  const Node *node = scene_node(scene, body->owner);
  while (node && !node_has_role(node, ROLE_INPUT_EVENT)) node = node->parent;
  return node;
}

static bool stops_pointer(const Body *body, const void *scene) {
  return body->kind != BODY_AREA || node_has_role(scene_node(scene, body->owner), ROLE_INPUT_EVENT);
}

static void pick(const Delivery *delivery) {
  Scene *scene = delivery->chain->scene;
  const Event *event = &delivery->reading.event;
  if (event->kind != EVENT_MOUSE_BUTTON && event->kind != EVENT_MOUSE_MOTION) return;
  if (!scene_list(scene, ROLE_INPUT_EVENT)->count) return;
  vec3s from;
  vec3s to;
  if (!delivery->chain->pointer_ray(scene, delivery->chain->input, event, &from, &to)) return;
  QueryFilter filter = {
      .mask = UINT32_MAX, .areas = true, .accepts = stops_pointer, .context = scene};
  CastHit hit;
  const Body *body = query_ray(scene->world, from, to, &filter, &hit);
  const Node *node = body ? picker_of(scene, body) : NULL;
  if (node && is_awake(node) && node_hears(node, event->player))
    notify(delivery, (Listener){node->handle, ROLE_INPUT_EVENT, hit.position, hit.normal}, false);
}

/// The GUI says for itself whether it has acted. A script's own menu is taken to act only on
/// clicks, and on the press that ends its pause.
static Block block_of(const Delivery *delivery, bool gui_took_it) {
  const Reading *reading = &delivery->reading;
  if (reading->event.kind == EVENT_MOUSE_BUTTON || reading->event.kind == EVENT_TOUCH)
    return BLOCK_NONE;
  if (gui_took_it) return delivery->chain->block;
  bool is_still_paused = scene_is_paused_for(delivery->chain->scene, reading->event.player);
  return reading->in_pause && is_still_paused ? BLOCK_PAUSE : BLOCK_NONE;
}

static void run_stages(const Delivery *delivery) {
  Chain *chain = delivery->chain;
  bool heard_before =
      delivery->reading.begins && held_of(delivery)->listeners.count; // by another action
  run_stage(delivery, ROLE_INPUT, heard_before);
  bool reaches_gui = !chain->handled;
  if (reaches_gui) notify(delivery, (Listener){.stage = GUI_LISTENER}, heard_before);
  bool gui_took_it = reaches_gui && chain->handled;
  run_stage(delivery, ROLE_GUI_INPUT, heard_before);
  input_commit(chain->input, &delivery->reading, chain->handled, block_of(delivery, gui_took_it));
  run_stage(delivery, ROLE_UNHANDLED_INPUT, heard_before);
  if (!chain->handled) pick(delivery);
}

static void run_release(const Delivery *delivery) {
  Chain *chain = delivery->chain;
  Arena *arena = chain->input->arena;
  HeldControl *held = held_of(delivery);
  ListenerList listeners = held->listeners;
  bool last = held->value == 0 || memcmp(&held->holds, &(ActionSet){0}, sizeof(ActionSet)) == 0;
  if (last) held->listeners = (ListenerList){0};
  input_commit(chain->input, &delivery->reading, held->muted && !last, held->block);
  FOR_EACH (listener, &listeners) {
    const Node *node = scene_node(chain->scene, listener->node);
    if (listener->stage == GUI_LISTENER || is_awake(node))
      delivery->calls->deliver(delivery->calls->context, listener);
    else if (node)
      ARENA_PUSH(arena, &chain->pending_releases, (PendingRelease){*listener, delivery->reading});
  }
  if (last) ARENA_FREE(arena, &listeners);
}

static void deliver_pending_releases(Chain *chain, const ChainCalls *calls) {
  size_t kept = 0;
  FOR_EACH (pending, &chain->pending_releases) {
    const Node *node = scene_node(chain->scene, pending->listener.node);
    if (is_awake(node)) {
      calls->begin(calls->context, &pending->reading);
      calls->deliver(calls->context, &pending->listener);
    } else if (node) {
      chain->pending_releases.items[kept++] = *pending;
    }
  }
  chain->pending_releases.count = kept;
}

/// False if it means nothing.
static bool run_reading(Chain *chain, const Event *event, const ChainCalls *calls,
                        Reading *reading) {
  Delivery delivery = {.chain = chain, .calls = calls};
  if (!input_read(chain->input, event, &delivery.reading)) return false;
  delivery.reading.in_pause = scene_is_paused_for(chain->scene, event->player);
  chain->handled = false;
  chain->block = BLOCK_NONE;
  calls->begin(calls->context, &delivery.reading);
  if (delivery.reading.ends) run_release(&delivery);
  else run_stages(&delivery);
  *reading = delivery.reading;
  bool was_handled = chain->handled;
  deliver_pending_releases(chain, calls);
  chain->handled = was_handled;
  return true;
}

/// The first finger that nobody takes works a mouse that is free, so that menus and clicks need no
/// code for touch.
static void emulate_mouse(Chain *chain, const Reading *touch, const ChainCalls *calls) {
  PlayerInput *player = input_player(chain->input, touch->event.player);
  Event mouse = event_as_mouse(&touch->event);
  Reading unused;
  if (touch->begins && !chain->handled && !player->mouse_captured && !player->pointing_finger) {
    player->pointing_finger = touch->event.code;
    Event arrival = mouse;
    arrival.kind = EVENT_MOUSE_MOTION;
    arrival.value = 0;
    run_reading(chain, &arrival, calls, &unused);
  }
  if (player->pointing_finger != touch->event.code) return;
  if (touch->ends) player->pointing_finger = 0;
  run_reading(chain, &mouse, calls, &unused);
}

/// Those that their own listeners add wait for the next event or tick, so this ends.
static void run_scripted(Chain *chain, const ChainCalls *calls) {
  EventList events = chain->input->scripted;
  chain->input->scripted = (EventList){0};
  FOR_EACH (event, &events) {
    event->tick = chain->scene->tick;
    run_reading(chain, event, calls, &(Reading){0});
  }
  ARENA_FREE(chain->input->arena, &events);
}

static void run_event(Chain *chain, const Event *event, const ChainCalls *calls) {
  Reading reading;
  if (run_reading(chain, event, calls, &reading) && event_is_touch(event))
    emulate_mouse(chain, &reading, calls);
  if (chain->input->scripted.count) run_scripted(chain, calls);
}

void chain_run(Chain *chain, const Event *events, size_t count, const ChainCalls *calls) {
  deliver_pending_releases(chain, calls);
  if (chain->input->scripted.count) run_scripted(chain, calls);
  for (size_t i = 0; i < count; i++) {
    Event event = events[i];
    Event release;
    if (event_is_command(&event)) continue;
    event.tick = chain->scene->tick;
    if (input_other_half(chain->input, &event, &release)) run_event(chain, &release, calls);
    while (input_next_dropped(chain->input, &event, &release)) run_event(chain, &release, calls);
    run_event(chain, &event, calls);
  }
}

void chain_end_blocks(Chain *chain, PlayerSet in_menus) {
  for (int player = 1; player <= MAX_PLAYERS; player++) {
    if (in_menus & player_bit(player)) continue;
    input_unblock(chain->input, player, BLOCK_MENU, chain->scene->tick);
    if (!scene_is_paused_for(chain->scene, player))
      input_unblock(chain->input, player, BLOCK_PAUSE, chain->scene->tick);
  }
}

PlayerSet chain_blocked_players(const Chain *chain) {
  PlayerSet blocked = 0;
  for (int player = 1; player <= MAX_PLAYERS; player++)
    FOR_EACH (held, &input_player(chain->input, player)->held)
      if (held->block != BLOCK_NONE) blocked |= player_bit(player);
  return blocked;
}
