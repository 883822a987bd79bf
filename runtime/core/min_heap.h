// A binary min-heap of numbers.
#pragma once

#include "core/assert.h"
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
  ASSERT(heap->count > 0);
  HeapEntry *items = heap->items;
  HeapEntry top = items[0];
  heap->count--;
  HeapEntry last = items[heap->count];
  size_t place = 0;
  while (2 * place + 1 < heap->count) {
    size_t child = 2 * place + 1;
    // Branch-free, as either child is as likely. At worst the second is `last`, still in place.
    child += items[child + 1].key < items[child].key;
    if (items[child].key >= last.key) break;
    items[place] = items[child];
    place = child;
  }
  items[place] = last;
  return top;
}
