import { createContext, useContext, useState, type ReactNode } from "react";
import type { Product } from "@/integrations/supabase/types";

export interface CartLine {
  product: Pick<Product, "id" | "name" | "price_cents">;
  quantity: number;
}

interface CartContextType {
  lines: CartLine[];
  count: number;
  subtotal: number;
  add: (product: Product, quantity: number) => void;
  remove: (productId: number) => void;
  clear: () => void;
}

const CartContext = createContext<CartContextType | undefined>(undefined);

export const CartProvider = ({ children }: { children: ReactNode }) => {
  const [lines, setLines] = useState<CartLine[]>(() => JSON.parse(localStorage.getItem("cart") ?? "[]"));

  const save = (next: CartLine[]) => {
    localStorage.setItem("cart", JSON.stringify(next));
    setLines(next);
  };
  const without = (productId: number) => lines.filter((line) => line.product.id !== productId);

  const add = ({ id, name, price_cents }: Product, quantity: number) => {
    const already = lines.find((line) => line.product.id === id)?.quantity ?? 0;
    save([...without(id), { product: { id, name, price_cents }, quantity: already + quantity }]);
  };

  const value = {
    lines,
    count: lines.reduce((sum, line) => sum + line.quantity, 0),
    subtotal: lines.reduce((sum, line) => sum + line.quantity * line.product.price_cents, 0),
    add,
    remove: (productId: number) => save(without(productId)),
    clear: () => save([]),
  };

  return <CartContext.Provider value={value}>{children}</CartContext.Provider>;
};

export const useCart = () => {
  const context = useContext(CartContext);
  if (!context) throw new Error("useCart must be used within a CartProvider");
  return context;
};
