import { useQuery } from "@tanstack/react-query";
import EditProfileDialog from "@/components/EditProfileDialog";
import ProfilePhoto from "@/components/ProfilePhoto";
import Spinner from "@/components/Spinner";
import { useAuth } from "@/contexts/AuthContext";
import { supabase } from "@/integrations/supabase/client";
import type { Profile } from "@/integrations/supabase/types";
import { formatDate } from "@/lib/format";

const greeting = () => {
  const hour = new Date().getHours();
  if (hour < 12) return "Good morning";
  if (hour < 18) return "Good afternoon";
  return "Good evening";
};

const ProfilePage = () => {
  const { user } = useAuth();

  const { data: profile, isLoading, refetch } = useQuery({
    queryKey: ["profile", user?.id],
    enabled: !!user,
    queryFn: async () => {
      const { data, error } = await supabase.from("profiles").select("*").eq("id", user!.id).single();
      if (error) throw error;
      return data as Profile;
    },
  });

  if (isLoading) return <Spinner />;
  if (!profile) return null;

  return (
    <section className="card">
      <h2>{greeting()}, {profile.full_name}</h2>
      <ProfilePhoto profile={profile} onSaved={refetch} />
      <dl className="details">
        <dt>Email</dt>
        <dd>{user?.email}</dd>
        <dt>Home river</dt>
        <dd>{profile.home_river || "Not set"}</dd>
        <dt>Customer since</dt>
        <dd>{formatDate(profile.created_at)}</dd>
      </dl>
      <EditProfileDialog profile={profile} onSaved={refetch} />
    </section>
  );
};

export default ProfilePage;
