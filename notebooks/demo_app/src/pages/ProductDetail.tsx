import { useEffect } from "react";
import * as Tabs from "@radix-ui/react-tabs";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "react-router-dom";
import AddToCart from "@/components/AddToCart";
import Spinner from "@/components/Spinner";
import { supabase } from "@/integrations/supabase/client";
import type { Product, Review } from "@/integrations/supabase/types";
import { formatDate, formatMoney } from "@/lib/format";

const ProductDetail = () => {
  const { id } = useParams();

  const { data: product, isLoading } = useQuery({
    queryKey: ["product", id],
    queryFn: async () => {
      const { data, error } = await supabase.from("products").select("*, reviews(*)").eq("id", id).maybeSingle();
      if (error) throw error;
      return data as (Product & { reviews: Review[] }) | null;
    },
  });

  useEffect(() => {
    const trackView = async () => {
      await supabase.from("product_views").insert({ product_id: Number(id) });
    };
    trackView();
  }, [id]);

  if (isLoading) return <Spinner />;
  if (!product) return <p className="empty">Product not found.</p>;

  return (
    <>
      <Link to="/products">Back to products</Link>
      <h1>{product.name}</h1>
      <p>
        <span className="price">{formatMoney(product.price_cents)}</span>{" "}
        <span className="badge">{product.stock > 0 ? `${product.stock} in stock` : "Sold out"}</span>
      </p>
      <AddToCart product={product} />
      <Tabs.Root defaultValue="description" className="card">
        <Tabs.List className="tabs">
          <Tabs.Trigger value="description">Description</Tabs.Trigger>
          <Tabs.Trigger value="reviews">Reviews</Tabs.Trigger>
          <Tabs.Trigger value="shipping">Shipping</Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content value="description">
          <h2>About this product</h2>
          <p>{product.description}</p>
        </Tabs.Content>
        <Tabs.Content value="reviews">
          <h2>What anglers say</h2>
          {product.reviews.length === 0 && <p className="muted">No reviews yet.</p>}
          <ul className="list">
            {product.reviews.map((review) => (
              <li key={review.id}>
                <strong>{review.author}</strong>{" "}
                <span className="muted">{review.rating}/5 · {formatDate(review.created_at)}</span>
                <p>{review.body}</p>
              </li>
            ))}
          </ul>
        </Tabs.Content>
        <Tabs.Content value="shipping">
          <h2>Shipping and returns</h2>
          <p>Orders leave within two working days. Send back anything unfished within a month.</p>
        </Tabs.Content>
      </Tabs.Root>
    </>
  );
};

export default ProductDetail;
