import { useState } from "react";
import { toast } from "sonner";
import { useCart } from "@/contexts/CartContext";
import type { Product } from "@/integrations/supabase/types";

const AddToCart = ({ product }: { product: Product }) => {
  const { add } = useCart();
  const [quantity, setQuantity] = useState("1");

  const handleAdd = () => {
    add(product, Math.max(1, Number(quantity)));
    toast.success("Added to your cart.");
  };

  return (
    <div className="row buying">
      <label htmlFor="quantity">Quantity</label>
      <input id="quantity" type="number" min={1} value={quantity} onChange={(e) => setQuantity(e.target.value)} />
      <button className="button" onClick={handleAdd}>Add to cart</button>
    </div>
  );
};

export default AddToCart;
