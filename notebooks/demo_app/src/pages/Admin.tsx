import { useState } from "react";
import * as Switch from "@radix-ui/react-switch";
import { useQuery } from "@tanstack/react-query";
import { toast } from "sonner";
import ProductDialog from "@/components/ProductDialog";
import Spinner from "@/components/Spinner";
import { supabase } from "@/integrations/supabase/client";
import type { Product } from "@/integrations/supabase/types";
import { formatMoney } from "@/lib/format";

const Admin = () => {
  const [editing, setEditing] = useState<Product | "new" | null>(null);

  const { data: isAdmin, isLoading } = useQuery({
    queryKey: ["is-admin"],
    queryFn: async () => {
      const { data, error } = await supabase.from("user_roles").select("role").eq("role", "admin");
      if (error) throw error;
      return data.length > 0;
    },
  });

  const { data: products = [], refetch } = useQuery({
    queryKey: ["stock"],
    enabled: !!isAdmin,
    queryFn: async () => {
      const { data, error } = await supabase.from("products").select("*").order("name");
      if (error) throw error;
      return data as Product[];
    },
  });

  const handleFeature = async (product: Product, featured: boolean) => {
    const { error } = await supabase.from("products").update({ featured }).eq("id", product.id);
    if (error) toast.error("Could not change the product.");
    refetch();
  };

  if (isLoading) return <Spinner />;
  if (!isAdmin) return <p className="empty">Admins only.</p>;

  return (
    <>
      <div className="row">
        <h1>Stock</h1>
        <button className="button" onClick={() => setEditing("new")}>Add product</button>
      </div>
      <div className="scrolls">
        <table>
          <thead>
            <tr>
              <th>Product</th>
              <th>Price</th>
              <th>In stock</th>
              <th>Featured</th>
              <th />
            </tr>
          </thead>
          <tbody>
            {products.map((product) => (
              <tr key={product.id}>
                <td>{product.name}</td>
                <td>{formatMoney(product.price_cents)}</td>
                <td>{product.stock}</td>
                <td>
                  <Switch.Root
                    className="switch"
                    aria-label="Featured"
                    checked={product.featured}
                    onCheckedChange={(featured) => handleFeature(product, featured)}
                  />
                </td>
                <td><button className="button outline" onClick={() => setEditing(product)}>Edit</button></td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {editing && (
        <ProductDialog product={editing === "new" ? undefined : editing} onSaved={refetch} onClose={() => setEditing(null)} />
      )}
    </>
  );
};

export default Admin;
