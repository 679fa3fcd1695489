/** A small file in each language, with the outline that it has. */
export const languageSamples = {
  'cart.ts': `import { tax } from './tax';
export const LIMIT = 5;
export interface Item {
  price(): number;
}
export type Id = string;
export enum Size { S, M }
/** Holds items. */
@Injectable()
export class Cart<T> extends Base {
  private items: T[] = [];
  constructor(private id: Id) { super(); }
  @Log()
  async add(
    item: T, // what to add
    amount = 1,
  ): Promise<void> {
    const twice = (n: number) => n * 2;
    const plain = 3;
  }
  clear = () => {};
}
export function total(a: number): number;
export function total(a: unknown) { return 0; }
export const isEmpty = async (cart: Cart<Item>): Promise<boolean> => true;
namespace Shop { export function open() {} }
`,
  'view.tsx': `export default function View({ id }: Props) {
  return <a onClick={() => go(id)}>é😀</a>;
}
`,
  'legacy.js': `const fs = require('fs');
(function () {
  function Queue(size) {}
  Queue.prototype.push = function (job) {};
})();
exports.drain = queue => queue;
module.exports = { start() {}, stop: function (now) {}, port: 80 };
function* ids() {}
const { low, range: [high = 9] } = limits,
  step = 1;
`,
  'store.py': `import os
RETRIES = 3

@dataclass
class Store(Base):
    name: str = ""

    @property
    async def load(self, key: str) -> bytes:
        size = 1
        def inner():
            pass
        return b""

def open_store(path):
    return Store()
`,
  'stack.go': `package stack

const Max, Min = 9, 1

type Stack[T any] struct{ items []T }
type Sizer interface {
	Size() int
}
type ID = string

func New() *Stack[int] { return nil }

func (s *Stack[T]) Push(item T) error {
	return nil
}
`,
  'shape.rs': `const SIDES: u8 = 4;
#[derive(Debug)]
pub struct Square<T> { side: T }
pub enum Kind { A, B }
pub trait Shape {
    fn area(&self) -> f64;
}
impl<T> Shape for Square<T> {
    fn area(&self) -> f64 { 1.0 }
}
mod util {
    pub fn double(x: u8) -> u8 { x * 2 }
}
macro_rules! square { () => {} }
`,
  'Account.java': `package bank;
public class Account implements Closeable {
    static final int LIMIT = 5;
    public Account(String id) {}
    @Override
    public void close() throws IOException {
    }
    enum State { OPEN }
}
interface Audited { void audit(); }
record Money(long cents) {}
`,
  'Order.cs': `namespace Shop.Orders {
    public class Order : IOrder {
        public const int Limit = 5;
        public int Id { get; set; }
        public Order(int id) {}
        public decimal Total(bool net) => 0;
    }
    public interface IOrder { decimal Total(bool net); }
    public struct Point {}
    public enum State { Open }
}
`,
  'list.c': `#define MAX 10
typedef struct node {
    int (*compare)(int);
} node_t;
enum color { RED };
static int count = 0;
int length(node_t *list);
static node_t *delete(node_t *new, int class)
{
    return new;
}
`,
  'matrix.cpp': `namespace math {
template <typename T>
class Matrix : public Base {
public:
    Matrix(int rows);
    T &at(int row) const { return data[row]; }
    int rank() const;
};
using Row = int;
}
int math::Matrix::rank() const {
    return 0;
}
`,
  'invoice.rb': `module Billing
  RATE = 21
  class Invoice < Record
    def self.find(id)
    end

    def paid?
      true
    end
  end
end
def helper(a, b = 1)
  a
end
`,
  'User.php': `<?php
namespace App;
interface Named { public function name(): string; }
trait Greets {}
final class User implements Named {
    const ROLE = 'user';
    public function name(): string {
        return 'x';
    }
}
function boot($app) {}
`,
  'guide.md': `---
title: x
---${' '}
# Guide

\`\`\`sh
# not a heading
\`\`\`

## Install ##
Run it.

Usage
-----
Text.
`,
};
