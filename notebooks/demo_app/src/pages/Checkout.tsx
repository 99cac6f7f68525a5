import { useState } from "react";
import { zodResolver } from "@hookform/resolvers/zod";
import * as Switch from "@radix-ui/react-switch";
import { Controller, useForm } from "react-hook-form";
import { Link, useNavigate } from "react-router-dom";
import { toast } from "sonner";
import { z } from "zod";
import Choice from "@/components/Choice";
import { useCart } from "@/contexts/CartContext";
import { supabase } from "@/integrations/supabase/client";
import { formatMoney } from "@/lib/format";

const DELIVERIES = { standard: "Standard", express: "Express" };
const EXPRESS_CENTS = 1200;

const schema = z.object({
  street: z.string().min(5, "Give the street and the number."),
  city: z.string().min(2, "Give the city."),
  zip: z.string().regex(/^\d{5}$/, "A ZIP code has 5 digits."),
  delivery: z.string(),
  gift: z.boolean(),
});
type Details = z.infer<typeof schema>;

const Checkout = () => {
  const { lines, subtotal, clear } = useCart();
  const navigate = useNavigate();
  const [details, setDetails] = useState<Details | null>(null);
  const [paying, setPaying] = useState(false);
  const { register, control, handleSubmit, formState: { errors } } = useForm<Details>({
    resolver: zodResolver(schema),
    defaultValues: { delivery: "standard", gift: false },
  });
  const complaint = (field: keyof Details) => errors[field] && <p className="error">{errors[field].message}</p>;

  if (lines.length === 0) {
    return (
      <div className="card narrow">
        <h1>Checkout</h1>
        <p className="muted">Your cart is empty.</p>
        <Link to="/products">Keep shopping</Link>
      </div>
    );
  }

  if (!details) {
    return (
      <div className="card narrow">
        <h1>Checkout</h1>
        <form onSubmit={handleSubmit(setDetails)}>
          <label htmlFor="street">Address</label>
          <input id="street" {...register("street")} />
          {complaint("street")}
          <label htmlFor="city">City</label>
          <input id="city" {...register("city")} />
          {complaint("city")}
          <label htmlFor="zip">ZIP code</label>
          <input id="zip" {...register("zip")} />
          {complaint("zip")}
          <label htmlFor="delivery">Delivery</label>
          <Controller
            name="delivery"
            control={control}
            render={({ field }) => <Choice id="delivery" value={field.value} options={DELIVERIES} onChange={field.onChange} />}
          />
          <label htmlFor="gift">Wrap it as a gift</label>
          <Controller
            name="gift"
            control={control}
            render={({ field }) => <Switch.Root id="gift" className="switch" checked={field.value} onCheckedChange={field.onChange} />}
          />
          <button type="submit" className="button">Continue</button>
        </form>
      </div>
    );
  }

  const shipTo = `${details.street}, ${details.city} ${details.zip}`;
  const deliveryCents = details.delivery === "express" ? EXPRESS_CENTS : 0;
  const total = subtotal + deliveryCents;

  const handlePay = async () => {
    setPaying(true);
    try {
      const { data: order, error } = await supabase
        .from("orders")
        .insert({ total_cents: total, ship_to: shipTo, delivery: details.delivery, gift: details.gift })
        .select()
        .single();
      if (error) throw error;
      const items = lines.map(({ product, quantity }) => ({
        order_id: order.id,
        product_id: product.id,
        quantity,
        price_cents: product.price_cents,
      }));
      const { error: itemsError } = await supabase.from("order_items").insert(items);
      if (itemsError) throw itemsError;
      toast.success("Thank you for your order.");
      navigate(`/orders/${order.id}`);
      clear();
    } catch {
      toast.error("Could not place your order.");
      setPaying(false);
    }
  };

  return (
    <div className="card narrow">
      <h1>Review your order</h1>
      <dl className="details">
        <dt>Send to</dt>
        <dd>{shipTo}</dd>
        <dt>Items</dt>
        <dd>{formatMoney(subtotal)}</dd>
        <dt>Delivery</dt>
        <dd>{formatMoney(deliveryCents)}</dd>
      </dl>
      <p className="price">Total: {formatMoney(total)}</p>
      <div className="row">
        <button className="button outline" onClick={() => setDetails(null)}>Back</button>
        <button className="button" disabled={paying} onClick={handlePay}>Pay</button>
      </div>
    </div>
  );
};

export default Checkout;
