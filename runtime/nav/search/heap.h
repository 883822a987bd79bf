// A priority queue of numbers: the least key comes out first.
#pragma once

#include "core/memory.h"

typedef struct {
  double key;
  int item;
} HeapEntry;

typedef ARRAY(HeapEntry) Heap;

static inline void heap_push(Heap *heap, double key, int item) {
  ARRAY_RESERVE(heap, heap->count + 1);
  size_t place = heap->count++;
  for (; place && heap->items[(place - 1) / 2].key > key; place = (place - 1) / 2)
    heap->items[place] = heap->items[(place - 1) / 2];
  heap->items[place] = (HeapEntry){key, item};
}

static inline HeapEntry heap_pop(Heap *heap) {
  HeapEntry *items = heap->items, top = items[0], last = items[--heap->count];
  size_t place = 0;
  for (size_t child; (child = 2 * place + 1) < heap->count; place = child) {
    child += items[child + 1].key < items[child].key; // at worst that is `last`, still in place
    if (items[child].key >= last.key) break;
    items[place] = items[child];
  }
  items[place] = last;
  return top;
}
