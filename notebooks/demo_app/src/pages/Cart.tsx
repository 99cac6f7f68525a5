import { Link } from "react-router-dom";
import { useCart } from "@/contexts/CartContext";
import { formatMoney } from "@/lib/format";

const Cart = () => {
  const { lines, subtotal, remove } = useCart();

  return (
    <>
      <h1>Your cart</h1>
      <Link to="/products">Keep shopping</Link>
      {lines.length === 0 ? (
        <p className="empty">Your cart is empty.</p>
      ) : (
        <>
          <ul className="list card">
            {lines.map(({ product, quantity }) => (
              <li key={product.id} className="row">
                <strong>{product.name}</strong>
                <span>{quantity} × {formatMoney(product.price_cents)}</span>
                <button className="button outline" onClick={() => remove(product.id)}>Remove</button>
              </li>
            ))}
          </ul>
          <div className="row">
            <p className="price">Subtotal: {formatMoney(subtotal)}</p>
            <Link to="/checkout" className="button">Checkout</Link>
          </div>
        </>
      )}
    </>
  );
};

export default Cart;
