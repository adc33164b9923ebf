#ifndef STACK_H
#define STACK_H

// linked list stack of ints, like in the lecture
struct Node
{
  int data;
  Node *next;
};

inline void push(Node *&top, int value)
{
  Node *n = new Node;
  n->data = value;
  n->next = top;
  top = n;
}

inline int pop(Node *&top)
{
  Node *old = top;
  int value = old->data;
  top = old->next;
  delete old;
  return value;
}

#endif
