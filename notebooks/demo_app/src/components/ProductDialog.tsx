import { zodResolver } from "@hookform/resolvers/zod";
import { Controller, useForm } from "react-hook-form";
import { toast } from "sonner";
import { z } from "zod";
import Choice from "@/components/Choice";
import Modal from "@/components/Modal";
import { supabase } from "@/integrations/supabase/client";
import type { Product } from "@/integrations/supabase/types";

const CATEGORIES = { Rods: "Rods", Reels: "Reels", Flies: "Flies", Accessories: "Accessories" };

const schema = z.object({
  name: z.string().min(3, "Give it a name."),
  category: z.string().min(1, "Choose a category."),
  description: z.string().min(20, "Write at least 20 characters."),
  price: z.number("Give a price.").positive("The price must be above zero."),
  stock: z.number("Give a number.").int().min(0),
});
type Values = z.infer<typeof schema>;

interface ProductDialogProps {
  product?: Product;
  onSaved: () => void;
  onClose: () => void;
}

const ProductDialog = ({ product, onSaved, onClose }: ProductDialogProps) => {
  const { register, control, handleSubmit, formState: { errors } } = useForm<Values>({
    resolver: zodResolver(schema),
    defaultValues: product ? { ...product, price: product.price_cents / 100 } : { category: "" },
  });

  const save = async ({ name, category, description, price, stock }: Values) => {
    const row = { name, category, description, price_cents: Math.round(price * 100), stock };
    const { error } = product
      ? await supabase.from("products").update(row).eq("id", product.id)
      : await supabase.from("products").insert(row);
    if (error) {
      toast.error("Could not save the product.");
      return;
    }
    toast.success("Product saved.");
    onSaved();
    onClose();
  };
  const complaint = (field: keyof Values) => errors[field] && <p className="error">{errors[field].message}</p>;

  return (
    <Modal title={product ? "Edit product" : "New product"} onClose={onClose}>
      <form onSubmit={handleSubmit(save)}>
        <label htmlFor="name">Name</label>
        <input id="name" {...register("name")} />
        {complaint("name")}
        <label htmlFor="category">Category</label>
        <Controller
          name="category"
          control={control}
          render={({ field }) => <Choice id="category" value={field.value} options={CATEGORIES} onChange={field.onChange} />}
        />
        {complaint("category")}
        <label htmlFor="description">Description</label>
        <textarea id="description" rows={3} {...register("description")} />
        {complaint("description")}
        <label htmlFor="price">Price in dollars</label>
        <input id="price" type="number" step="0.01" {...register("price", { valueAsNumber: true })} />
        {complaint("price")}
        <label htmlFor="stock">In stock</label>
        <input id="stock" type="number" {...register("stock", { valueAsNumber: true })} />
        {complaint("stock")}
        <div className="row">
          <button type="button" className="button outline" onClick={onClose}>Cancel</button>
          <button type="submit" className="button">Save product</button>
        </div>
      </form>
    </Modal>
  );
};

export default ProductDialog;
